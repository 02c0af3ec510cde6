#!/usr/bin/env bash
# ./dev bench codec [gpu] [host] [command]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

# Beside english.txt, logs.txt and dna.txt: json.txt, and a copy of a large program as executable.txt.
make_codec_inputs() {
    make_match_inputs
    [[ -f $INPUTS/json.txt ]] || python3 "$ROOT/scripts/json_input.py" "$INPUTS"
    local program
    program=$("${CC:-cc}" -print-prog-name=cc1)
    [[ -f $program ]] || program=$(command -v cmake)
    cp "$program" "$INPUTS/executable.txt"
}

# conda-forge has newer releases than most systems do.
install_peers() {
    if has micromamba; then
        [[ ! -f $BUILD/codec-peers/include/zstd.h ]] || return 0
        say "installing zstd and lz4 from conda-forge, in build/codec-peers"
        micromamba create -q -y -p "$BUILD/codec-peers" -c conda-forge zstd=1.5.7 lz4-c=1.10.0 >&2
    else
        need libzstd-dev has_header zstd.h
        need liblz4-dev has_header lz4.h
        set_up
    fi
}

bench_host() {
    if [[ ${CLEAT_BUNDLE-} ]] && ! { has_header zstd.h && has_header lz4.h; }; then
        say "skipped: the host beside zstd and lz4, which are not installed"
        return
    fi
    install_peers
    run_benchmark codec_host "$INPUTS"
}

bench_command() {
    if [[ ${CLEAT_BUNDLE-} ]] && ! { has zstd && has lz4; }; then
        say "skipped: the command beside zstd and lz4, which are not installed"
        return
    fi
    if has micromamba; then
        install_peers
    else
        need zstd has zstd
        need lz4 has lz4
        set_up
    fi
    PATH=$BUILD/codec-peers/bin:$PATH run_benchmark codec_command "$INPUTS"
}

bench_gpu() {
    if has_gpu; then run_benchmark codec_gpu "$INPUTS"; else say "skipped: the codec on a GPU, as there is none"; fi
}

(($#)) || set -- gpu host command
check_parts bench "$@"
need g++ has "${CXX:-c++}"
set_up c
build_c cleat_command
make_codec_inputs
for part; do "bench_$part"; done
