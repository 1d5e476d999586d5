# Copy to .github/workflows/backlot.yml and make `merge` the required check.
# Set the repository variable BACKLOT_GIT to the URL that Backlot is installed from.
name: Backlot

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  DIST: dist # client.dist in backlot.toml
  # Empty on a push, which runs every case and records the map that pull requests select by.
  BASE: ${{ github.event.pull_request.base.sha }}

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Install Backlot and the client's packages
        env:
          BACKLOT_GIT: ${{ vars.BACKLOT_GIT }}
        run: |
          rustup target add wasm32-unknown-unknown
          cargo install --locked --git "$BACKLOT_GIT" --root "$RUNNER_TEMP/build" backlot
          npm ci
      - uses: actions/cache/restore@v4
        with:
          path: .backlot/reach.json
          key: backlot-reach-${{ env.BASE || github.sha }}
          restore-keys: backlot-reach-
      - name: Build once
        run: |
          "$RUNNER_TEMP/build/bin/backlot" build
          tar -cf "$RUNNER_TEMP/build/client.tar" "$DIST" .backlot
      - uses: actions/upload-artifact@v4
        with:
          name: build
          path: ${{ runner.temp }}/build

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v5
        with:
          name: build
          path: ${{ runner.temp }}/build
      - name: Run a shard
        env:
          SHARD: ${{ matrix.index }}/${{ strategy.job-total }}
        run: |
          tar -xf "$RUNNER_TEMP/build/client.tar"
          chmod +x "$RUNNER_TEMP/build/bin/backlot"
          if [ -n "$BASE" ]; then set -- --changed "$BASE"; else set -- --coverage; fi
          # The merged report makes the annotations and the summary, once.
          GITHUB_ACTIONS='' GITHUB_STEP_SUMMARY='' \
            "$RUNNER_TEMP/build/bin/backlot" run "$@" --shard "$SHARD" --evidence "$RUNNER_TEMP/evidence"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: ${{ runner.temp }}/evidence
          overwrite: true

  merge:
    needs: shard
    # GitHub counts a required check that was skipped as passed.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: build
          path: ${{ runner.temp }}/build
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Merge
        run: |
          chmod +x "$RUNNER_TEMP/build/bin/backlot"
          "$RUNNER_TEMP/build/bin/backlot" merge "$RUNNER_TEMP/shards" --evidence "$RUNNER_TEMP/evidence"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: evidence
          path: ${{ runner.temp }}/evidence
          overwrite: true
      - if: ${{ github.event_name == 'push' }}
        uses: actions/cache/save@v4
        with:
          path: .backlot/reach.json
          key: backlot-reach-${{ github.sha }}
