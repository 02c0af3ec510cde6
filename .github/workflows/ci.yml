name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container:
      # Formatters differ from one version to the next, and the tree follows Debian 12's.
      image: debian:12
      options: --init
    env:
      LANG: C.UTF-8
    timeout-minutes: 40
    steps:
      # Java's tests run on both JDKs.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git openjdk-17-jdk-headless
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: |
          git config --global --add safe.directory '*'
          export JAVA25_HOME="$JAVA_HOME"
          export JAVA_HOME=/usr/lib/jvm/java-17-openjdk-amd64
          PATH="$JAVA_HOME/bin:$PATH" .ci/run
