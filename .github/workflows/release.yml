# Builds the wheel and the archive for each system, tries each wheel, and drafts a release from a tag such as v0.2.0.
# It publishes to no package registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: cargo xtask dist
      - name: Start a site with the wheel
        working-directory: ${{ runner.temp }}
        run: |
          python -m venv environment
          export PATH="$PWD/environment/bin:$PWD/environment/Scripts:$PATH"
          pip install --no-index "$GITHUB_WORKSPACE"/dist/*.whl
          clusterbook init guide
          clusterbook build guide --deny warnings
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist/clusterbook-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum clusterbook-* >SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag clusterbook-* SHA256SUMS
