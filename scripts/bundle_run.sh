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

java_tests() {
    local module failed=0
    for module in "$ROOT"/java/*/target/test-classes; do
        [[ $(find "$module" -name '*Test.class' -print -quit) ]] || continue
        (cd "$module/../.." && CLEAT_DEVICE=gpu "$BUILD/java/bin/java" -ea -Xmx2g --enable-native-access=ALL-UNNAMED \
            -cp "$module:$BUILD/jars/*:$BUILD/test-jars/*" org.junit.platform.console.ConsoleLauncher execute \
            --disable-banner --disable-ansi-colors --details=summary "${@:---scan-class-path=$module}") || failed=1
    done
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
