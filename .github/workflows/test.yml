# Tests on each system, and keeps the release files that were built and tested there.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"
  CARGO_PROFILE_DEV_DEBUG: "0"
  # A newer Rust brings new lints and changes the size of the engine.
  RUST_VERSION: "1.95.0"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since the addon needs the glibc that it was built on, or a later one.
          - { platform: linux-x64, runner: ubuntu-22.04, suite: "test -- --all" }
          - { platform: darwin-arm64, runner: macos-15, suite: "test -- --all" }
          - { platform: win32-x64, runner: windows-2025, suite: "test:windows" }
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20.20.2
      - run: rustup default ${{ env.RUST_VERSION }}
      - run: npm ci --ignore-scripts
      - run: npm run ${{ matrix.suite }}
      - if: runner.os == 'Linux'
        run: npm run test:install
      - run: npm run release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: npm/build/release/
          if-no-files-found: error

  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24.16.0
      - run: rustup default ${{ env.RUST_VERSION }}
      - run: npm ci --ignore-scripts
      - run: npm run lint
      - run: npm run generate -- --check
      # As a newcomer runs it, without the whole build.
      - run: npm test

  action:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: linux-x64
          path: npm/build/release
      - name: Make a project that is in sync
        run: |
          mkdir -p "$RUNNER_TEMP/project/.claude/rules"
          echo '{ "harness": "fleet" }' > "$RUNNER_TEMP/project/.lisa.config.json"
          echo 'Prefer small functions.' > "$RUNNER_TEMP/project/.claude/rules/style.md"
          node npm/build/release/cross-pollinate.mjs "$RUNNER_TEMP/project" --write
      - uses: ./
        with:
          path: ${{ runner.temp }}/project
          program: npm/build/release/cross-pollinate.mjs
