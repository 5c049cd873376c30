# docs/development.md gives each target as a plain command, for conda and Windows.

PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2
NOTEBOOKS ?=
ARGS ?=
FOLDER = my-course
# en or zh. It is not called LANGUAGE or LANG, which belong to the system's locale.
EDITION =

PY := "$(VENV)/bin/python"
IS_SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 16))' 2>/dev/null
INSTALL := $(PY) -m pip install --constraint constraints.txt --editable

.PHONY: help setup lab edit test mutants refresh lint test-browser test-wheel test-embeddings bench
.PHONY: setup-checks test-floors test-platforms test-released test-marking translate site test-site

help:
	@echo "make lab              set everything up and open your copy of the course, in $(FOLDER)"
	@echo "make lab EDITION=zh   the same in Chinese (中文版), from now on; EDITION=en goes back"
	@echo "make edit             open the course's own notebooks, to change them"
	@echo "make setup            only install, into $(VENV)"
	@echo "make test             run the tests, the doctests and the notebooks"
	@echo "make mutants          see that each small change to a solution fails its check"
	@echo "make refresh          run the notebooks again and store their outputs"
	@echo "make translate        bring the Chinese edition up to the English, and list what to mend"
	@echo "make site             build the website into build/site (needs Node.js)"
	@echo "make lint             check style, types and the direction of imports"
	@echo "make test-browser     run the lessons in JupyterLab, in Chromium"
	@echo "make test-site        build the website, and try every page in Chromium"
	@echo "make test-wheel       install the package in a clean environment and try it"
	@echo "make test-floors      run the lessons on the oldest libraries that the package allows"
	@echo "make test-platforms   see that the pins have wheels for each system and Python"
	@echo "make test-released    run the released notebooks against this package"
	@echo "make test-marking     hand out the example assignment, and mark a made-up class"
	@echo "make test-embeddings  check lesson 8's embeddings against the model (90 MB download)"
	@echo "make bench            measure dtutils beside other libraries"

setup: $(VENV)/.compiled

# Everything that the checks install, so that they can then run side by side.
setup-checks: setup $(VENV)/.teach $(VENV)/.embeddings $(VENV)/.site

$(VENV)/.installed: constraints.txt pyproject.toml
	@$(PY) $(IS_SUPPORTED) || "$(PYTHON)" $(IS_SUPPORTED) || { \
		echo "The course needs Python 3.11 to 3.15, but $(PYTHON) is $$("$(PYTHON)" -V 2>&1 \
			| grep '^Python' || echo 'not installed')."; \
		echo "Install one of those and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.13"; \
		exit 1; } >&2
	@$(PY) -m pip --version >/dev/null 2>&1 || "$(PYTHON)" -m venv "$(VENV)"
	$(INSTALL) ".[course,dev]"
	@touch $@

$(VENV)/.compiled: $(VENV)/.installed $(wildcard dtutils/compiled/kernels/*.py)
	$(PY) -m dtutils.compiled
	@$(PY) -c 'import xgboost' 2>/dev/null || { \
		echo "XGBoost does not load, and lessons 7 and 8 need it. Most often OpenMP is missing."; \
		echo "On a Mac, install Homebrew (https://brew.sh) and run: brew install libomp"; \
		echo "On Debian or Ubuntu, run: sudo apt install libgomp1"; } >&2
	@touch $@

$(VENV)/.bench: $(VENV)/.installed
	$(INSTALL) ".[course,dev,bench]"
	@touch $@

$(VENV)/.teach: $(VENV)/.installed
	$(INSTALL) ".[course,dev,teach]"
	@touch $@

$(VENV)/.embeddings: $(VENV)/.installed
	$(INSTALL) ".[course,dev,embeddings]"
	@touch $@

$(VENV)/.site: $(VENV)/.installed
	$(INSTALL) ".[course,dev,site]"
	@touch $@

tools/site/node_modules: tools/site/package-lock.json
	@command -v npm >/dev/null || { \
		echo "The website takes MathJax from npm. Install Node.js, which brings it." >&2; exit 1; }
	npm ci --prefix tools/site --ignore-scripts --no-audit --no-fund
	@touch $@

# --allow-root: in a container, root is often the only user.
lab: setup
	$(PY) -m dtutils lab "$(FOLDER)" $(if $(EDITION),--language "$(EDITION)") --allow-root $(ARGS)

edit: setup
	$(PY) -m jupyterlab notebooks --allow-root $(ARGS)

test: setup
	$(PY) -m pytest --nbval --numprocesses $(WORKERS)
	NUMBA_DISABLE_JIT=1 $(PY) -m pytest tests/compiled --numprocesses $(WORKERS)

mutants: setup
	$(PY) -m tools.mutants $(ARGS)

refresh: setup
	$(PY) -m tools.refresh $(NOTEBOOKS)

translate: $(VENV)/.installed
	$(PY) -m tools.translate $(ARGS)

site: setup $(VENV)/.site tools/site/node_modules
	$(PY) -m tools.site

lint: $(VENV)/.installed
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	"$(VENV)/bin/lint-imports" --no-cache
	$(PY) -m mypy

test-browser: setup
	$(PY) -m pytest tests/browser $(ARGS)

test-site: site
	$(PY) -m pytest tests/site $(ARGS)

test-wheel: $(VENV)/.installed
	$(PY) -m pytest tests/test_packaging.py

test-floors: $(VENV)/.installed
	$(PY) -m pytest tests/test_floors.py

test-platforms: $(VENV)/.installed
	$(PY) -m pytest tests/test_platforms.py

test-released: setup
	$(PY) -m pytest tests/released/test_notebooks.py --numprocesses $(WORKERS) --dist load

test-marking: setup $(VENV)/.teach
	$(PY) -m pytest tests/marking

test-embeddings: $(VENV)/.embeddings
	$(PY) -m tools.banking check

bench: setup $(VENV)/.bench
	$(PY) -m benchmarks $(ARGS)
