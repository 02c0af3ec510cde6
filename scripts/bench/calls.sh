#!/usr/bin/env bash
# ./dev bench calls [null] [pocl] [ways] [storm] [gc] [heap]
# CLEAT_BENCH_ROWS picks among the rows of null and pocl; CallsBench.java says how.
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

NULL_DRIVER=$BUILD/lib/libnull_driver.so
POCL=libpocl.so.2
JVM_OPTIONS=()

# run_java [JVM OPTION]... CLASS [ARGUMENT]...
run_java() {
    "$BENCH_JDK/bin/java" "${JVM_OPTIONS[@]}" --enable-native-access=ALL-UNNAMED -Djmh.ignoreLock=true \
        -Djava.library.path="$BUILD/lib" -Djna.library.path="$BUILD/lib" -Dorg.lwjgl.opencl.libname=libOpenCL.so.1 \
        -cp "$BUILD/jars/cleat.jar:$BUILD/jars/cleat-bench.jar:$BUILD/bench-jars/*" "$@"
}

bench_null() {
    OCL_ICD_VENDORS=$NULL_DRIVER run_java cleat.bench.calls.CallsBench calls "the do-nothing driver" "$BUILD/jars/cleat-jocl.jar"
}

bench_pocl() {
    OCL_ICD_VENDORS=$POCL run_java cleat.bench.calls.CallsBench calls PoCL "$BUILD/jars/cleat-jocl.jar"
}

bench_ways() {
    OCL_ICD_VENDORS=$NULL_DRIVER run_java cleat.bench.calls.CallsBench ways
}

bench_storm() {
    run_java cleat.bench.calls.LaunchStorm
    OCL_ICD_VENDORS=$NULL_DRIVER run_java cleat.bench.calls.LaunchStorm
}

bench_gc() {
    local collector
    for collector in G1 Parallel Z; do
        OCL_ICD_VENDORS=$POCL run_java "-XX:+Use${collector}GC" cleat.bench.calls.CollectorStall "${collector/#Z/ZGC}"
    done
}

bench_heap() {
    if has_gpu; then
        run_java -Xmx2g cleat.bench.calls.HeapTransfer gpu "$BUILD/bin/bench_pageable"
    else
        say "skipped: a heap array to and from the GPU, as there is none"
    fi
}

(($#)) || set -- null pocl ways storm gc heap
check_parts bench "$@"
need g++ has "${CXX:-c++}"
set_up c java
configure "$BUILD" -DCLEAT_BUILD_BENCH=ON
build_c cleat_command bench_pageable
# A bundle has neither the peers nor JMH. Of the parts, storm and heap need none.
if [[ ${CLEAT_BUNDLE-} ]]; then
    build_c null_driver
else
    need pocl-opencl-icd has_driver pocl
    need ocl-icd-libopencl1 has_loader
    set_up
    build_c null_driver bench_natives
    build_jars jocl
    build_jmh_jars
fi
# JMH uses Unsafe, of which JDK 25 would warn in every fork.
if BENCH_JDK=$(jdk_25); then JVM_OPTIONS=(--sun-misc-unsafe-memory-access=allow); else BENCH_JDK=$JAVA_HOME; fi
unset OCL_ICD_FILENAMES
for part; do "bench_$part"; done
