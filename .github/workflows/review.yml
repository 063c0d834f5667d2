name: Review

# Not pull_request_target: this runs the contributor's code, so it gets no secret and cannot write.
on: pull_request

permissions:
  contents: read

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: make setup-test
      - name: Check and time what the change affects
        shell: bash
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: .venv/bin/pqrig review "$BASE" --format md | tee -a "$GITHUB_STEP_SUMMARY"
