#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"
cd "$ROOT"

# on_files PATTERN... -- COMMAND... runs the command on the project's files that match, if any do.
on_files() {
    local patterns=() file
    while [[ $1 != -- ]]; do
        patterns+=("$1")
        shift
    done
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" |
        while IFS= read -r -d '' file; do [[ ! -f $file ]] || printf '%s\0' "$file"; done |
        xargs -0 -r "${@:2}"
}

lint_format() {
    local mode=(--dry-run --Werror)
    [[ ! $fix ]] || mode=(-i)
    on_files '*.[ch]' '*.cl' '*.cc' '*.cpp' '*.cu' '*.cuh' -- clang-format "${mode[@]}"
}

# Every C file that this platform builds, and the examples.
lint_tidy() {
    configure "$BUILD/lint" -DCLEAT_BUILD_TESTS=ON -DCLEAT_BUILD_JNI=ON
    {
        sed -n 's/^ *"file": "\(.*\.c\)",\{0,1\}$/\1/p' "$BUILD/lint/compile_commands.json" | grep -vF "$BUILD/"
        # Between them, these generated files include every template of the host sort.
        printf '%s\n' "$BUILD"/lint/src/sort/host/{avx512_32,avx2_64,portable_32,counting_8,stable_avx2_64}.c
    } | sort -u |
        xargs -d '\n' -n 4 -P "$(nproc)" clang-tidy --quiet -p "$BUILD/lint" 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
    quietly clang-tidy --quiet examples/c/*.c -- -std=c11 -Iinclude
}

lint_layers() {
    on_files {src,include,cli,java,bench,examples}/'*.'{c,h,cl,cc,cu,cuh,in} -- python3 scripts/layers.py
}

lint_shell() {
    on_files dev .ci/run '*.sh' -- shellcheck --external-sources
}

lint_java() {
    local format=spotless:check
    [[ ! $fix ]] || format=spotless:apply
    # Only a recent JDK compiles the module foreign.
    JAVA_HOME=$(jdk_25 || echo "$JAVA_HOME") quietly maven -Plint "$format" test-compile
}

lint_python() {
    local tools=$BUILD/tools/python mode=(--check)
    [[ $(on_files '*.py' -- echo) ]] || return 0
    if ! cmp -s scripts/lint-requirements.txt "$tools/requirements.txt"; then
        say "installing Python's linters, in build/tools"
        quietly python3 -m venv --clear "$tools"
        quietly "$tools/bin/pip" install -r scripts/lint-requirements.txt
        cp scripts/lint-requirements.txt "$tools/requirements.txt"
    fi
    [[ ! $fix ]] || mode=()
    on_files '*.py' -- "$tools/bin/ruff" format -q --no-cache --line-length 120 "${mode[@]}"
    on_files '*.py' -- "$tools/bin/ruff" check -q --no-cache --line-length 120 --select E,F,W,B,I,UP
    on_files '*.py' ':!tests' -- "$tools/bin/mypy" --strict --no-error-summary --cache-dir "$BUILD/cache/mypy"
}

fix=
if [[ ${1-} == --fix ]]; then
    fix=yes
    shift
fi
check_parts lint "$@"
set_up c java linters
if (($#)); then
    run_parts lint "$@"
else
    side_by_side run_parts lint java -- run_parts lint format layers shell python tidy
fi
