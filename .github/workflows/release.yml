# Builds the binaries and the npm packages. A tag also gets a draft release with them; nothing is published.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The platforms are those of npm/pack.js. A binary needs the glibc that it was built on: 2.28 in this container.
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, container: 'almalinux:8' }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: 'almalinux:8' }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64, runner: windows-2025, extension: .exe }
          - { platform: win32-arm64, runner: windows-11-arm, extension: .exe }
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      BINARY: target/release/kashsearch${{ matrix.extension }}
      # A fresh Windows lacks the C runtime's DLL.
      RUSTFLAGS: ${{ matrix.extension && '-C target-feature=+crt-static' || '' }}
    steps:
      - if: matrix.container
        run: dnf install --assumeyes gcc git tar
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: cargo build --release --locked --bin kashsearch
      - run: '"$BINARY" --version'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.BINARY }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v5
        with:
          path: binaries
      - name: Pack
        run: |
          mkdir dist
          binaries=()
          for binary in binaries/*/*; do
            platform=$(basename "$(dirname "$binary")")
            binaries+=("$platform=$binary")
            chmod +x "$binary"
            tar --create --gzip --file "dist/kashsearch-$platform.tar.gz" LICENSE -C "${binary%/*}" "${binary##*/}"
          done
          node npm/pack.js "${binaries[@]}"
          (cd dist && sha256sum -- *) >SHA256SUMS
          mv SHA256SUMS dist
      - name: Use the packages
        run: |
          npm install --global --prefix "$RUNNER_TEMP/npm" --offline ./dist/kashsearch-[0-9]*.tgz ./dist/kashsearch-linux-x64-*.tgz
          "$RUNNER_TEMP/npm/bin/kashsearch" --version
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes 'See CHANGELOG.md.' dist/*
        env:
          GH_TOKEN: ${{ github.token }}
