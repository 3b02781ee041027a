# Builds the downloads, and attaches them to a draft release for a tag such as v0.2.0.
# This workflow has been checked with actionlint, but has not been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: windows, runner: ubuntu-24.04, target: x86_64-pc-windows-gnu }
          - { platform: macos, runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    # The macOS program has never been built, so its failure holds nothing else back.
    continue-on-error: ${{ matrix.platform == 'macos' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install MinGW
        if: matrix.platform == 'windows'
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32
      - name: Install Rust and the packing tools
        run: |
          rustup toolchain install 1.95 --target ${{ matrix.target }}
          rustup default 1.95
          pip install -r packaging/requirements.txt
      - run: python packaging/make_archives.py --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error

  try-on-windows:
    needs: archive
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: windows
      - name: Check and resolve a generated building
        shell: bash
        run: |
          7z x plenum-*.zip
          plenum=$(echo plenum-*/plenum.exe)
          "$plenum" generate --elements 500 --seed 1 -o hospital
          # Status 1 means that clashes were found, or are left.
          "$plenum" check hospital/*.ifc --save job.plenum || [ $? = 1 ]
          "$plenum" resolve job.plenum -o fixed.plenum || [ $? = 1 ]
          test -s fixed.plenum

  draft:
    if: github.ref_type == 'tag'
    needs: try-on-windows
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --title "Plenum $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
