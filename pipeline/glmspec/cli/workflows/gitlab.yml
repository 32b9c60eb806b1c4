# On every push: checks that the committed results are what the spec and the data give, makes the report anew, and
# says in the job's log and in changes.md what changed.
variables:
  # The folder that holds analysis.yaml.
  ANALYSIS: "PROJECT"
  # A git URL, or a wheel in this repository. glmspec is not on PyPI.
  GLMSPEC_SOURCE: "SOURCE"
  PIP_CACHE_DIR: $CI_PROJECT_DIR/.cache/pip
  GIT_DEPTH: "0"

analysis:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null
  cache:
    key: glmspec
    when: always
    paths:
      - .cache/pip
      - $ANALYSIS/.glmspec-cache
  before_script:
    - apt-get update
    - apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
    # The last three read SPSS, Stata and SAS files, and databases.
    - pip install "$GLMSPEC_SOURCE" pyreadstat SQLAlchemy "psycopg[binary]"
  script:
    - status=0
    - glmspec check "$ANALYSIS" || status=$?
    - glmspec run "$ANALYSIS" || status=$?
    - base="${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}"
    - glmspec diff "$base" --spec "$ANALYSIS" --markdown > changes.md || echo "There are no earlier results." > changes.md
    - cat changes.md
    - exit $status
  artifacts:
    when: always
    # Otherwise anyone could download the outputs of a public project's job.
    access: developer
    paths:
      - changes.md
      - $ANALYSIS/output

# A Pages site can be public although the project is private, so this needs your consent: set the CI/CD variable
# PUBLISH_REPORT to true.
pages:
  stage: deploy
  needs: [analysis]
  rules:
    - if: $PUBLISH_REPORT == "true" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - mkdir -p public
    - cp "$ANALYSIS/output/report.html" public/index.html
  artifacts:
    paths:
      - public
