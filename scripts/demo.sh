#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

[[ ${1:--} == -* || -e $1 ]] || fail "$1: no such file"
set_up c java driver
build_c cleat_command

arguments=()
if (($#)); then
    # The command does the reading, so the demo takes every file that the command takes, and refuses as it does.
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    "$BUILD/bin/cleat" sort "$@" -o "$scratch/numbers.npy"
    arguments=("$scratch/numbers.npy" "$1")
fi

build_jars demo
"$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=60 \
    -cp "$BUILD/jars/cleat.jar:$BUILD/jars/cleat-demo.jar" cleat.demo.Demo "${arguments[@]}"
