name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      # The sample models are not here, so their tests are skipped with a warning. `.ci/run` requires them.
      - run: scripts/test

  windows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy && rustup target add x86_64-pc-windows-msvc x86_64-pc-windows-gnu
      - run: scripts/check-windows
      - run: scripts/package-windows
      - uses: actions/upload-artifact@v4
        with: { name: planetoid-windows, path: target/planetoid-windows.zip }

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy
      - run: cargo clippy --locked -- --deny warnings
      - run: scripts/package-macos
      - uses: actions/upload-artifact@v4
        with: { name: planetoid-macos, path: target/planetoid-macos.zip }
