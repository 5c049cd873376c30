# docs/development.md gives each target as a plain command, for conda and Windows.

PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2
NOTEBOOKS ?=
ARGS ?=
FOLDER = my-course

PY := "$(VENV)/bin/python"
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
INSTALL := $(PY) -m pip install --constraint constraints.txt --editable

.PHONY: help setup lab edit test mutants refresh lint test-browser test-wheel test-embeddings bench

help:
	@echo "make lab           set everything up and open your copy of the course, in $(FOLDER)"
	@echo "make edit          open the course's own notebooks, to change them"
	@echo "make setup         only install, into $(VENV)"
	@echo "make test          run the tests, the doctests and the notebooks"
	@echo "make mutants       see that each small change to a solution fails its check"
	@echo "make refresh       run the notebooks again and store their outputs"
	@echo "make lint          check style and types"
	@echo "make test-browser  run the lessons in JupyterLab, in Chromium"
	@echo "make test-wheel    install the package in a clean environment and try it"
	@echo "make test-embeddings  check lesson 8's embeddings against the model (90 MB download)"
	@echo "make bench         measure dtutils beside other libraries"

setup: $(VENV)/.compiled

$(VENV)/.installed: constraints.txt pyproject.toml
	@$(PY) $(IS_RECENT) || "$(PYTHON)" $(IS_RECENT) || { \
		echo "The course needs Python 3.11 or later, but $(PYTHON) is $$("$(PYTHON)" -V 2>&1 \
			| grep '^Python' || echo 'not installed')."; \
		echo "Install a newer one and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.13"; \
		exit 1; } >&2
	@$(PY) -m pip --version >/dev/null 2>&1 || "$(PYTHON)" -m venv "$(VENV)"
	$(INSTALL) ".[course,dev]"
	@touch $@

$(VENV)/.compiled: $(VENV)/.installed $(wildcard dtutils/compiled/kernels/*.py)
	$(PY) -m dtutils.compiled
	@touch $@

$(VENV)/.bench: $(VENV)/.installed
	$(INSTALL) ".[course,dev,bench]"
	@touch $@

$(VENV)/.embeddings: $(VENV)/.installed
	$(INSTALL) ".[course,dev,embeddings]"
	@touch $@

# --allow-root: in a container, root is often the only user.
lab: setup
	$(PY) -m dtutils lab "$(FOLDER)" --allow-root $(ARGS)

edit: setup
	$(PY) -m jupyterlab notebooks --allow-root $(ARGS)

test: setup
	$(PY) -m pytest --nbval --numprocesses $(WORKERS)
	NUMBA_DISABLE_JIT=1 $(PY) -m pytest tests/compiled --numprocesses $(WORKERS)

mutants: setup
	$(PY) -m tools.mutants $(ARGS)

refresh: setup
	$(PY) -m tools.refresh $(NOTEBOOKS)

lint: $(VENV)/.installed
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy

test-browser: setup
	$(PY) -m pytest tests/browser $(ARGS)

test-wheel: $(VENV)/.installed
	$(PY) -m pytest tests/test_packaging.py

test-embeddings: $(VENV)/.embeddings
	$(PY) -m tools.banking check

bench: setup $(VENV)/.bench
	$(PY) -m benchmarks $(ARGS)
