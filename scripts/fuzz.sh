#!/usr/bin/env bash
# Runs the fuzzers of tests/fuzz, one after another. What they learn stays in build/fuzz/corpus for the next run.
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

corpora=$ROOT/tests/fuzz/corpus
folder=$BUILD/fuzz

has_libfuzzer() { compgen -G "$(clang -print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*.a" >/dev/null; }

run_fuzzer() {
    local log=$folder/$1.log
    mkdir -p "$folder/corpus/$1"
    if ! CLEAT_DEVICE=host CMOCKA_TEST_ABORT=1 "$folder/bin/fuzz_$1" -max_total_time="$seconds" -timeout=30 \
        -entropic_scale_per_exec_time=1 -artifact_prefix="$folder/$1-" "$folder/corpus/$1" "$corpora/$1" &>"$log"; then
        tail -n 60 "$log" >&2
        say "failed: $1; once that is mended, add the input to tests/fuzz/corpus/$1"
        exit 1
    fi
    echo "$1: $(tail -n 1 "$log")"
}

seconds=60
if [[ ${1-} == --seconds ]]; then
    [[ ${2-} =~ ^[1-9][0-9]*$ ]] || fail "--seconds takes a whole number above 0, not \"${2-}\""
    seconds=$2
    shift 2
fi
mapfile -t known < <(ls "$corpora")
(($#)) || set -- "${known[@]}"
for name; do
    [[ " ${known[*]} " == *" $name "* ]] || fail "there is no fuzzer \"$name\"; there are: ${known[*]}"
done
need clang has clang
need libclang-rt-dev has_libfuzzer
need libcmocka-dev has_header cmocka.h
set_up c
say "building the fuzzers"
CC=clang configure "$folder" -DCLEAT_BUILD_TESTS=ON -DCLEAT_SANITIZE=fuzzer-no-link,address,undefined \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1
quietly cmake --build "$folder" --target "${@/#/fuzz_}"
for name; do
    say "fuzzing: $name, for $seconds s"
    run_fuzzer "$name"
done
