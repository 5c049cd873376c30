name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: bash .ci/run

  tests:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.15" }
          - { system: windows-latest, python: "3.14" }
          - { system: macos-latest, python: "3.12" }
          - { system: macos-15-intel, python: "3.13" }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - if: runner.os == 'macOS'
        run: brew install libomp
      - run: python -m pip install -c constraints.txt -e ".[course,dev]"
      - run: python -m dtutils.compiled
      - run: python -m pytest --nbval --numprocesses 2
