name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

env:
  # The oldest Rust that is supported. A newer clippy would bring new lints unannounced.
  RUSTUP_TOOLCHAIN: '1.95'
  CARGO_INCREMENTAL: '0'

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            command: scripts/test
          # The linters give the same verdict everywhere, so they run on Linux alone. Every runner has Chrome.
          - runner: macos-15
            command: npm ci && cargo test --workspace --locked --no-fail-fast
          # The end-to-end tests of plugins install their toolchains with a script for Unix.
          - runner: windows-2025
            command: |
              cargo test --workspace --locked --no-fail-fast --lib
              cargo test --workspace --locked --test e2e -- --skip plugins::
    name: ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: ${{ matrix.command }}

  cross-check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - uses: Swatinem/rust-cache@v2
      - run: scripts/cross-check

  workflows:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
