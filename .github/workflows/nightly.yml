name: Nightly campaign

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      # The run's number is a seed that every shard knows and that no other night has.
      - run: >
          cargo run --release --locked -- check --time 600 --seed "$GITHUB_RUN_NUMBER"
          --shard ${{ matrix.shard }}/4 --junit reports/shard-${{ matrix.shard }}.xml
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            counterexamples
            reports

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/upload-artifact/merge@v4
        with:
          name: campaign
          pattern: shard-*
