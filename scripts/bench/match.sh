#!/usr/bin/env bash
# ./dev bench match [gpu] [host] [command]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

bench_host() {
    need libhyperscan-dev has_header hs/hs.h
    need cargo has cargo
    set_up
    RUSTFLAGS="-C target-cpu=native" quietly cargo build --release \
        --manifest-path "$ROOT/bench/aho_corasick/Cargo.toml" --target-dir "$BUILD/cargo"
    run_benchmark match_host "$INPUTS"
}

bench_command() {
    need ripgrep has rg
    set_up
    run_benchmark match_command "$INPUTS"
}

bench_gpu() {
    if has_gpu; then run_benchmark match_gpu "$INPUTS"; else say "skipped: matching on a GPU, as there is none"; fi
}

(($#)) || set -- gpu host command
check_parts bench "$@"
need g++ has "${CXX:-c++}"
set_up c
build_c cleat_command
make_match_inputs
for part; do "bench_$part"; done
