name: Test

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Arm's compiler for Cortex-M
        if: runner.os == 'macOS'
        run: brew install --cask gcc-arm-embedded
      - run: .ci/run

  # Hosted runners are shared virtual machines, which the rows record.
  measure:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Open the PMU, if the machine has one
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.perf_event_paranoid=2
      - run: make setup && .venv/bin/pqrig doctor
      - run: .venv/bin/pqrig kernels keccak-f1600 sha256
      - if: ${{ !cancelled() }}
        run: make bench
      - if: ${{ !cancelled() }}
        run: .venv/bin/pqrig table results/local --format md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: runs-${{ matrix.system }}
          path: results/local
