name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    # Formatters differ from one version to the next, and the tree follows Debian 12's.
    container: debian:12
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: |
          git config --global --add safe.directory "$PWD"
          JAVA25_HOME=$JAVA_HOME JAVA_HOME='' .ci/run
