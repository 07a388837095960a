name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line endings of the fixtures
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          # Some tests build the first release from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci

      - name: Unit tests and main paths
        if: runner.os == 'Linux'
        run: npm test
      # The main paths wait for background work through /proc.
      - name: Unit tests
        if: runner.os == 'macOS'
        run: npm run test:full -- --project unit
      # The other tests spell their paths with slashes, or run sh.
      - name: The unit tests that do not depend on how paths are spelled
        if: runner.os == 'Windows'
        run: npm run test:full -- --project unit unit/settings.test unit/trusted-folders unit/redact.test unit/redact-properties

      - name: The committed hooks in this system's shells, with the installed package
        if: ${{ !cancelled() }}
        run: |
          npm install --global "./$(npm pack --silent | tail -n 1)"
          node test/installed/hooks.js
