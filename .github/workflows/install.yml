name: Install and rehearse

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  rehearse:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        include:
          # Numba has no release for Python 3.14 on these.
          - system: macos-15-intel
            python: "3.13"
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Build the wheel
        run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: Install it in a new environment, serve the demo and rehearse
        run: |
          python -m venv .venv
          if [ "$RUNNER_OS" = Windows ]; then programs=Scripts; else programs=bin; fi
          ".venv/$programs/python" .ci/check-wheel dist/*.whl
