name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Lint, bundle and test
        run: sudo env "PATH=$PATH" "UV_PYTHON=$(command -v python)" .ci/run

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc at least as new as the one that it was built on.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Provide Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" packaging/run true && sudo chown -R "$USER" .
      - name: Build, test and pack the bundle
        run: packaging/run python packaging/release.py
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ matrix.system }}
          path: dist/stepwise-workbench-*
          if-no-files-found: error
