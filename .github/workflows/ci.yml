name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy rustfmt && rustup target add x86_64-pc-windows-msvc
      # The sample models are not here, so their tests are skipped with a warning. `.ci/run` requires them.
      - run: scripts/test

  portable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, name: windows, program: planetoid.exe }
          - { os: macos-latest, name: macos, program: planetoid }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && cargo build --release --locked
      # Zipped here, because an artifact's own zip forgets that the program can be run.
      - run: |
          cp "target/release/${{ matrix.program }}" .
          7z a "planetoid-${{ matrix.name }}.zip" "${{ matrix.program }}" README.md LICENSE-* docs
      - uses: actions/upload-artifact@v4
        with:
          name: planetoid-${{ matrix.name }}
          path: planetoid-${{ matrix.name }}.zip
