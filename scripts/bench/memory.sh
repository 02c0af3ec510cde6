#!/usr/bin/env bash
# ./dev bench memory [small] [large] [strings] [pinned]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

# run_java HOME CLASS ARGUMENT...
run_java() {
    "$1/bin/java" --enable-native-access=ALL-UNNAMED -Xms512m -Xmx512m -XX:+AlwaysPreTouch \
        -cp "$BUILD/jars/cleat.jar:$BUILD/jars/cleat-bench.jar:$BUILD/bench-jars/*" "cleat.bench.$2" "${@:3}"
}

bench_jmh() {
    local home
    build_jmh_jars
    if home=$(find_jdk 17 17); then run_java "$home" MemoryBench "$@"; else say "skipped: JDK 17, which is not installed"; fi
    if home=$(jdk_25); then
        # JMH's forks print their warnings about Unsafe among the rows.
        run_java "$home" MemoryBench "$@" | grep '^{'
    else
        say "skipped: JDK 25, which is not installed"
    fi
}

bench_pinned() {
    build_c cleat_command
    if [[ ! ${CLEAT_DEVICE-} ]] && ! has_gpu; then
        say "skipped: pinned arrays, as there is no GPU; CLEAT_DEVICE can name another device"
        return
    fi
    build_jars bench
    configure "$BUILD" -DCLEAT_BUILD_BENCH=ON
    quietly cmake --build "$BUILD" --target bench_pinned_transfer
    run_java "$(jdk_25 || echo "$JAVA_HOME")" PinnedBench "$BUILD/bin/bench_pinned_transfer"
}

(($#)) || set -- small large strings pinned
loops=()
for part; do
    case $part in
    small | large | strings) loops+=("$part") ;;
    pinned) ;;
    *) fail "bench memory has no part \"$part\"; it has small, large, strings and pinned" ;;
    esac
done
need g++ has "${CXX:-c++}"
set_up c java
((${#loops[@]} == 0)) || bench_jmh "${loops[@]}"
[[ " $* " != *" pinned "* ]] || bench_pinned
