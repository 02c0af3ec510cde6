#!/usr/bin/env bash
# ./dev bench sort [gpu] [heap] [auto] [family] [few] [cold] [huge] [host] [java] [command] [pairs] [segments] [scan]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

beside_cub() {
    if has_gpu && has "${CUDACXX:-nvcc}"; then
        run_benchmark "$@"
    else
        say "skipped: the GPU beside CUB, which takes an NVIDIA GPU and nvcc"
    fi
}

bench_gpu() {
    beside_cub sort_gpu
}

bench_pairs() {
    beside_cub pairs_gpu
}

bench_segments() {
    beside_cub segments_gpu
    run_benchmark segments_host segments
}

bench_scan() {
    beside_cub scan_gpu
    run_benchmark segments_host scan
}

bench_host() {
    if [[ ! -d $BUILD/peers/include/hwy ]] && has micromamba; then install_vqsort; fi
    if [[ -d $BUILD/peers/include/hwy ]]; then
        run_benchmark sort_host
    else
        say "skipped: the host beside vqsort; install Highway 1.4 in build/peers, or micromamba, which will fetch it"
    fi
}

run_java() {
    local home
    home=$(jdk_25) || fail "the peer is JDK 25, which is not installed; JAVA25_HOME can name one"
    "$home/bin/java" --enable-native-access=ALL-UNNAMED -Xmx4g -cp "$BUILD/jars/cleat.jar:$BUILD/jars/cleat-bench.jar" \
        cleat.bench.SortBench "$@"
}

bench_heap() {
    build_jars bench
    on_gpu "a heap array on the GPU" run_java heap gpu host auto
}

on_gpu() {
    if has_gpu; then "${@:2}"; else say "skipped: $1, as there is no GPU"; fi
}

bench_auto() {
    build_jars bench
    on_gpu "auto's choices" run_java auto warm 0 10 28 1 ints
}

bench_family() {
    build_jars bench
    on_gpu "auto's choices for the other sorts" run_java auto warm 0 12 24 3 longs pairs argsort segments
}

bench_few() {
    build_jars bench
    on_gpu "auto's choices with few threads" run_java auto warm 2 10 26 2 ints
    on_gpu "auto's choices for the other sorts with few threads" run_java auto warm 2 12 21 3 longs pairs argsort segments
}

bench_cold() {
    build_jars bench
    on_gpu "auto's first choice" run_java auto cold 16 24 28
}

bench_huge() {
    on_gpu "more than 2^32 keys" run_benchmark sort_huge
}

bench_java() {
    build_jars bench
    run_java host
    run_java sweep
}

bench_command() {
    run_benchmark sort_command
}

(($#)) || set -- gpu heap auto family few cold host java command pairs segments scan
check_parts bench "$@"
need g++ has "${CXX:-c++}"
set_up c java
build_c cleat_command
for part; do "bench_$part"; done
