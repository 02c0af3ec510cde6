#!/usr/bin/env bash
# bundle/run: unpacks the bundle beside it, once, and builds and runs in that copy.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: run test [CTEST OPTION]...        the C tests, those that need a GPU among them
       run java [JUNIT OPTION]...        the Java tests, on the GPU where they take a device
       run bench NAME [PART]... [--json] a benchmark, as ./dev bench runs it
       run cleat [ARGUMENT]...           the command
END
    exit 2
}

bundle=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
CLEAT_BUNDLE=$bundle/unpacked-$(cksum <"$bundle/project.tar.xz" | cut -d' ' -f1)
export CLEAT_BUNDLE
if [[ ! -d $CLEAT_BUNDLE ]]; then
    mkdir -p "$CLEAT_BUNDLE.part"
    printf '%s\0' "$bundle"/*.tar* | xargs -0 -n 1 -P 8 tar -C "$CLEAT_BUNDLE.part" -xf
    mv "$CLEAT_BUNDLE.part" "$CLEAT_BUNDLE"
fi
# shellcheck source=scripts/build.sh
source "$CLEAT_BUNDLE/scripts/build.sh"
export CMAKE_PREFIX_PATH=$BUILD/peers

# junit MODULE [OPTION]... prints the report of a crash too, as the machine may be gone before anyone looks for a file.
junit() {
    (cd "$ROOT/java/$1" && "$BUILD/java/bin/java" -ea -Xmx3g --enable-native-access=ALL-UNNAMED \
        -XX:+ErrorFileToStderr -XX:ErrorLogTimeout=20 \
        -cp "target/test-classes:$BUILD/jars/*:$BUILD/test-jars/*" org.junit.platform.console.ConsoleLauncher execute \
        --disable-banner --disable-ansi-colors --details=summary "${@:2}")
}

java_tests() {
    local failed=0 all=--scan-class-path=target/test-classes
    say "skipped: LoadingTest, which needs a checkout's folders"
    # The tests of the package cleat itself open their engines by name, and expect the default one to be auto.
    junit cleat "$all" -n '^cleat\.[A-Za-z]*Test$' -N '.*LoadingTest' "$@" || failed=1
    export CLEAT_DEVICE=gpu
    junit cleat -p cleat.cl -p cleat.mem -p cleat.text -p cleat.internal "$@" || failed=1
    junit jocl "$all" "$@" || failed=1
    junit foreign "$all" "$@" || failed=1
    return $failed
}

case ${1-} in
test)
    configure "$BUILD" -DCLEAT_BUILD_TESTS=ON
    quietly cmake --build "$BUILD"
    ctest --test-dir "$BUILD" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
    ;;
java) java_tests "${@:2}" ;;
bench) bash "$ROOT/scripts/bench.sh" "${@:2}" ;;
cleat)
    build_c cleat_command
    "$BUILD/bin/cleat" "${@:2}"
    ;;
*) usage ;;
esac
