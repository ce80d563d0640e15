# This has not been run, and no macOS or Windows build has been tried.
name: Release archives
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - if: runner.os == 'Linux'
        run: make dist
      - if: runner.os != 'Linux'
        run: |
          python -m pip install maturin
          maturin build --release --locked --out target/dist
          folder="tapsight-$RUNNER_OS-$RUNNER_ARCH"
          mkdir "$folder"
          cp -r target/release/tapsight"$([[ $RUNNER_OS == Windows ]] && echo .exe)" README.md docs LICENSE-* "$folder"
          "$folder/tapsight" see docs/console.png
          tar -czf "target/dist/$folder.tar.gz" "$folder"
      - uses: actions/upload-artifact@v4
        with:
          name: tapsight-${{ matrix.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.whl
