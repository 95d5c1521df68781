# Builds the wheel, the archive and the npm package for a tag, and keeps them as an artifact. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # Its C library is the oldest that the packages run on.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/wheel
      - name: Run the wheel's command
        run: |
          python3 -m venv /tmp/trial
          /tmp/trial/bin/pip install target/wheels/*.whl
          /tmp/trial/bin/locum doctor
      - uses: actions/upload-artifact@v4
        with:
          name: locum-${{ matrix.runner }}
          path: |
            target/wheels
            target/packages
