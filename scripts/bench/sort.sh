#!/usr/bin/env bash
# ./dev bench sort [gpu] [heap] [host] [java] [command] [segments] [scan]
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
    if has_gpu; then run_java heap gpu host auto; else say "skipped: a heap array on the GPU, as there is none"; fi
}

bench_java() {
    build_jars bench
    run_java host
    run_java sweep
}

bench_command() {
    run_benchmark sort_command
}

(($#)) || set -- gpu heap host java command segments scan
for part; do
    declare -F "bench_$part" >/dev/null ||
        fail "bench sort has no part \"$part\"; it has gpu, heap, host, java, command, segments and scan"
done
need g++ has "${CXX:-c++}"
set_up c java
build_c cleat_command
for part; do "bench_$part"; done
