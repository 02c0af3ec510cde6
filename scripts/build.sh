# shellcheck shell=bash
# The steps of a build. To be sourced; it brings in setup.sh. They print only a failure's output, on standard error.

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# This applies to new folders only, so one that plain cmake has set up keeps working.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    say "failed: $*"
    exit 1
}

# side_by_side COMMAND... -- COMMAND... runs the two at once, for steps that each leave a core idle. Fails if either does.
side_by_side() {
    local words=() first second status=0
    while [[ $1 != -- ]]; do
        words+=("$1")
        shift
    done
    # In the background they would ignore an interrupt.
    (trap 'exit 130' INT && "${words[@]}") &
    first=$!
    (trap 'exit 130' INT && "${@:2}") &
    second=$!
    wait $first || status=$?
    wait $second || status=$?
    return $status
}

# configure FOLDER [CMAKE OPTION]...
configure() {
    local strict=()
    # A user's newer compiler may have new warnings.
    [[ ${CI-} != true ]] || strict=(-DCLEAT_WERROR=ON)
    quietly cmake -S "$ROOT" -B "$1" "${strict[@]}" "${@:2}"
}

# build_c TARGET... builds in build/.
build_c() {
    say "building the C library"
    configure "$BUILD"
    quietly cmake --build "$BUILD" --target cleat "$@"
}

maven() { mvn -B --no-transfer-progress -f "$ROOT/java/pom.xml" "$@"; }

jar_name() { if [[ $1 == cleat ]]; then echo cleat.jar; else echo "cleat-$1.jar"; fi; }

# collect_jars MODULE... copies the modules' jars to build/jars.
collect_jars() {
    local module
    mkdir -p "$BUILD/jars"
    for module; do
        # A program that is running from the old file keeps it.
        install -m 644 "$ROOT/java/$module/target/$(jar_name "$module")" "$BUILD/jars/"
    done
}

# build_jars MODULE... builds folders of java/, such as bench, and always cleat.jar with its natives.
build_jars() {
    local IFS=,
    say "building the jars"
    quietly maven -Dmaven.test.skip -pl "cleat,$*" package
    collect_jars cleat "$@"
}

# As build_jars bench, and puts JMH and the Java peers in build/bench-jars.
build_jmh_jars() {
    quietly maven -Dmaven.test.skip -pl cleat,bench package org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
        -DincludeScope=runtime -DexcludeGroupIds=cleat -Dmdep.stripVersion -DoutputDirectory="$BUILD/bench-jars"
    collect_jars cleat bench
}

build_spark_jar() {
    say "building cleat-spark.jar; the first time, this downloads Spark"
    quietly maven -Pspark -Dmaven.test.skip -pl cleat,spark package
    collect_jars cleat spark
}

build_spark_bench() {
    say "building the jars for Spark; the first time, this downloads it"
    quietly maven -Pspark -Dmaven.test.skip -pl spark-bench --also-make package
}

# After build_spark_bench.
spark_class_path() { cat "$ROOT/java/spark-bench/target/classpath"; }

# spark_java ARGUMENT... is java as Spark needs it, on loopback and without Spark's log.
spark_java() {
    SPARK_LOCAL_IP=127.0.0.1 "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED \
        --add-opens=java.base/{java.nio,sun.nio.ch}=ALL-UNNAMED \
        -Dlog4j2.configurationFile="$ROOT/java/spark/src/test/resources/log4j2.properties" "$@"
}

has_gpu() { "$BUILD/bin/cleat" sort --device gpu </dev/null &>/dev/null; }

install_vqsort() {
    say "installing Highway from conda-forge, in build/peers"
    micromamba create -q -y -p "$BUILD/peers" -c conda-forge libhwy=1.4.0 >&2
}

INPUTS=$BUILD/inputs

make_match_inputs() {
    [[ ! -f $INPUTS/logs.txt ]] || return 0
    need dict-gcide test -f /usr/share/dictd/gcide.dict.dz
    need wamerican test -f /usr/share/dict/american-english
    need wamerican-huge test -f /usr/share/dict/american-english-huge
    # shellcheck disable=SC2119 # only the needs above
    set_up
    say "writing the texts and word lists, in build/inputs"
    python3 "$ROOT/scripts/match_inputs.py" "$INPUTS"
}

# run_benchmark NAME [ARGUMENT]... builds and runs a program of bench/.
run_benchmark() {
    configure "$BUILD" -DCLEAT_BUILD_BENCH=ON -DCMAKE_PREFIX_PATH="$BUILD/peers"
    quietly cmake --build "$BUILD" --target "bench_$1"
    "$BUILD/bin/bench_$1" "${@:2}"
}

# An unpacked bundle has its jars ready, and a Java runtime that cannot compile.
if [[ ${CLEAT_BUNDLE-} ]]; then
    build_jars() { :; }
    jdk_25() { echo "$BUILD/java"; }
fi
