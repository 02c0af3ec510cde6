#!/usr/bin/env bash
# Runs scripts/bench/NAME.sh, which prints the rows that bench/report.h describes, and shows them as tables or as JSON.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

names=$(basename -a -s .sh "$ROOT"/scripts/bench/*.sh | paste -sd' ')
format=table
words=()
for word; do
    if [[ $word == --json ]]; then format=json; else words+=("$word"); fi
done
[[ ${words[0]-} && " $names " == *" ${words[0]} "* ]] || fail "bench takes one of: $names"

need python3 has python3
# shellcheck disable=SC2119 # only the need above
set_up
bash "$ROOT/scripts/bench/${words[0]}.sh" "${words[@]:1}" | python3 "$ROOT/scripts/bench_report.py" "$format"
