#!/usr/bin/env bash
# Runs java/soak on the host, and on PoCL behind the driver that counts its objects.
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

(($#)) || set -- --seconds 1200
[[ $* =~ ^--seconds\ [1-9][0-9]*$ ]] || fail "soak takes only --seconds and a whole number above 0, not \"$*\""
set_up c java tests
configure "$BUILD" -DCLEAT_BUILD_TESTS=ON
build_c soak_gauges
build_jars soak

# With a heap that is all there from the start, only native memory can grow. With a fixed threshold, malloc's
# arenas do not keep tens of megabytes that are free. The JVM starts all its own threads at once.
MALLOC_MMAP_THRESHOLD_=131072 OCL_ICD_VENDORS=$BUILD/lib/libfake_gpu.so CLEAT_CACHE_DIR=$BUILD/cache/soak \
    LD_PRELOAD=$BUILD/lib/libsoak_gauges.so "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -Xms192m -Xmx192m -XX:+AlwaysPreTouch \
    -XX:TieredStopAtLevel=1 -XX:-UseDynamicNumberOfGCThreads -XX:-UseDynamicNumberOfCompilerThreads \
    -cp "$BUILD/jars/cleat.jar:$BUILD/jars/cleat-soak.jar" \
    cleat.soak.Soak "$2" "$BUILD/lib/libsoak_gauges.so"
