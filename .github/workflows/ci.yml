name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # In Debian 12, whose compilers and linters the warnings and the recorded ABI are set for.
  x86-64:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The stage `compatibility` takes version 1.1's programs from the history.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/arm_compute_c
          key: packages-${{ hashFiles('scripts/*.sh', 'benchmarks/peers/get-peers') }}
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  arm64:
    runs-on: ubuntu-24.04-arm
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: ./dev test aarch64 aarch64-clang
      - name: Benchmark
        run: build/aarch64/bin/ac-bench --benchmark_out=benchmarks.json
      - uses: actions/upload-artifact@v6
        with:
          name: benchmarks
          path: benchmarks.json
