name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    # Ubuntu packages no SwiftShader, and Debian does.
    container: ${{ matrix.os == 'ubuntu-24.04' && 'rust:1.95-bookworm' || '' }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rustfmt,clippy
      - if: runner.os == 'Windows'
        run: choco install --yes --no-progress ffmpeg
      - if: runner.os == 'macOS'
        run: brew install ffmpeg
      - run: scripts/test.sh

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: windows-2025, name: windows-x86_64 }
          - { os: macos-15, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      ARCHIVE: cellscope-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - name: Pack the program with its manual and examples
        run: |
          mkdir "$ARCHIVE" dist
          cp -r README.md docs inputs "$ARCHIVE"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/cellscope.exe "$ARCHIVE"
            7z a "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            cp target/release/cellscope "$ARCHIVE"
            tar -czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: dist/*
          if-no-files-found: error
