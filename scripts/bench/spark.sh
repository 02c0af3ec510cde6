#!/usr/bin/env bash
# ./dev bench spark [match] [rlike] [sort]
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../build.sh"

(($#)) || set -- match rlike sort
for part; do
    [[ $part =~ ^(match|rlike|sort)$ ]] || fail "bench spark has no part \"$part\"; it has match, rlike and sort"
done
set_up c java
use_spark_jdk
make_match_inputs
build_spark_bench

jars=$(printf '%s:' "$ROOT"/java/{cleat,bench,spark,spark-bench}/target/cleat*.jar)
spark_java -Xms3g -Xmx3g -cp "$jars$(spark_class_path)" cleat.bench.spark.SparkBench "$INPUTS" "$@"
