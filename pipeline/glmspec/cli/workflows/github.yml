# On every push: checks that the committed results are what the spec and the data give, makes the report anew, and
# says in the job's summary what changed.
name: glmspec

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # The folder that holds analysis.yaml.
  ANALYSIS: "PROJECT"
  # A git URL, or a wheel in this repository. glmspec is not on PyPI.
  GLMSPEC_SOURCE: "SOURCE"

jobs:
  analysis:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/pip
            ${{ env.ANALYSIS }}/.glmspec-cache
          key: glmspec-${{ github.sha }}
          restore-keys: glmspec-

      - name: Install glmspec
        id: install
        run: |
          sudo apt-get update
          sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
          # The last three read SPSS, Stata and SAS files, and databases.
          pip install "$GLMSPEC_SOURCE" pyreadstat SQLAlchemy "psycopg[binary]"

      - name: Check the committed results
        run: glmspec check "$ANALYSIS"

      - name: Make the report
        id: report
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: glmspec run "$ANALYSIS"

      - name: Say what changed
        if: ${{ !cancelled() && steps.report.outcome != 'skipped' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          {
            echo "## Changes in the results"
            glmspec diff "$BASE" --spec "$ANALYSIS" --markdown || echo "There are no earlier results to compare with."
          } >> "$GITHUB_STEP_SUMMARY"

      # Whoever may read this repository can download the report from the run's page.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.report.outcome != 'skipped' }}
        with:
          name: report
          path: ${{ env.ANALYSIS }}/output

  # A Pages site can be public although the repository is private, so this needs your consent: under Settings, let
  # Pages build from GitHub Actions, and set the repository variable PUBLISH_REPORT to true.
  publish:
    needs: analysis
    if: >-
      vars.PUBLISH_REPORT == 'true' && github.event_name == 'push' &&
      github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: report
          path: output
      - run: mkdir site && cp output/report.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
