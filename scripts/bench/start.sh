#!/usr/bin/env bash
# ./dev bench start [CLEAT.JAR]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

jar=${1:-$BUILD/jars/cleat.jar}

bench_on() {
    "$1/bin/java" -cp "$BUILD/jars/cleat-bench.jar:$jar" cleat.bench.StartBench "$jar"
}

set_up c java
build_jars bench
[[ -f $jar ]] || fail "$jar: no such file"
# Pages that are yet to be written stay in the cache.
sync "$jar"
if home=$(find_jdk 17 17); then bench_on "$home"; else say "skipped: JDK 17, which is not installed"; fi
if home=$(jdk_25); then bench_on "$home"; else say "skipped: JDK 25, which is not installed"; fi
