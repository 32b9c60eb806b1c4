# Every target sets up what it needs inside .venv, from the pinned requirements.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
DEMO := example_projects/birthweight

.PHONY: demo install test lint bench examples wheel pins

demo: install
	$(BIN)/glmspec run $(DEMO)
	@echo "The report is at $(abspath $(DEMO))/output/report.html"

install: .venv/has-base

test: .venv/has-dev
	$(BIN)/python -m pytest --quiet --numprocesses auto --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs R and the packages that docs/performance.md lists. A script that fails doesn't stop the others.
bench: .venv/has-bench
	@unset PYTHONDONTWRITEBYTECODE; status=0; \
	for script in $$(grep -l '^if __name__ == "__main__"' benchmarks/*.py); do \
		echo "== $$script"; $(BIN)/python $$script || status=1; \
	done; exit $$status

examples: install
	$(BIN)/glmspec run example_projects/*/analysis.yaml

# An old build/ would put deleted modules into the wheel.
wheel: $(BIN)/python
	rm -rf build
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .
	@ls dist/*.whl

# Needs uv. Keeps the versions that are pinned; UPGRADE=--upgrade takes the newest.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate $(UPGRADE) pyproject.toml
pins:
	$(PIN) --all-extras --group dev --group bench -o requirements/bench.txt
	$(PIN) --all-extras --group dev -c requirements/bench.txt -o requirements/dev.txt
	$(PIN) -c requirements/bench.txt -o requirements/base.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "glmspec needs Python 3.11 or later. To name one: make PYTHON=python3.12 demo"; exit 2; }
	$(PYTHON) -m venv .venv || { rm -f $@; exit 2; }

.venv/has-%: requirements/%.txt pyproject.toml | $(BIN)/python
	@echo "Installing $< into .venv"
	$(INSTALL) --requirement $<
	$(INSTALL) --no-deps --editable .
	@touch $@
