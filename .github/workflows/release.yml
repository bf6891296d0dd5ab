name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Linux, as the program needs the C library that it was built with or a later one.
          - { os: ubuntu-22.04, options: "" }
          - { os: macos-latest, options: --only-this-system }
          - { os: macos-15-intel, options: --only-this-system }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - if: runner.os == 'Linux'
        run: rustup target add x86_64-pc-windows-gnu && sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32
      - run: packaging/build ${{ matrix.options }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/*
  publish:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes plumb64-*
        env:
          GH_TOKEN: ${{ github.token }}
