#!/usr/bin/env bash
# ./dev bench growth [RUNS]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

need g++ has "${CXX:-c++}"
set_up c
run_benchmark growth "$@"
