#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/platforms.sh
source "$(dirname "${BASH_SOURCE[0]}")/platforms.sh"

# run_ctest FOLDER [CTEST OPTION]...
run_ctest() {
    quietly cmake --build "$1"
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

test_c() {
    configure "$BUILD" -DCLEAT_BUILD_TESTS=ON
    run_ctest "$BUILD"
}

# run_sanitized CTEST OPTION...
run_sanitized() {
    # The vector code takes several times as long to instrument at -O3.
    configure "$BUILD/sanitize" -DCLEAT_BUILD_TESTS=ON -DCLEAT_SANITIZE=address,undefined -DCMAKE_C_FLAGS_RELEASE=-O1
    run_ctest "$BUILD/sanitize" "$@"
}

test_sanitizers() { run_sanitized --label-exclude 'no-sanitizer|long'; }

test_long() { run_sanitized --label-regex long; }

test_races() {
    local folder=$BUILD/races
    # Unoptimised, it builds in seconds.
    configure "$folder" -DCLEAT_BUILD_TESTS=ON -DCLEAT_SANITIZE=thread -DCMAKE_BUILD_TYPE=None
    quietly cmake --build "$folder" --target test_sharing
    # Older releases of ThreadSanitizer cannot start where addresses are as random as on recent kernels.
    local fixed_addresses=(setarch -R)
    setarch -R true 2>/dev/null || fixed_addresses=()
    "${fixed_addresses[@]}" ctest --test-dir "$folder" --output-on-failure --no-tests=error --tests-regex '^sharing$'
}

# More places for faults, more sizes of work-group, and more than 2^31 keys.
test_sweeps() {
    local program
    configure "$BUILD" -DCLEAT_BUILD_TESTS=ON
    quietly cmake --build "$BUILD" --target test_sweep_{discovery,faults,poses,limits}
    for program in "$BUILD"/bin/test_sweep_*; do
        (cd "$BUILD" && CLEAT_CACHE_DIR=/dev/null/none "$program" long)
    done
    maven_tests -pl cleat -Dtest=SweepTest -Dcleat.longSweeps=true
}

# Builds the host sorts for AArch64, and runs their tests in an emulator.
test_neon() {
    local folder=$BUILD/neon compiler=aarch64-linux-gnu-gcc
    local emulator=(qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu)
    if [[ $(uname -m) == aarch64 ]]; then
        say "the part \"c\" tests NEON on this machine"
        return
    fi
    if ! can_install && ! { has $compiler && has qemu-aarch64; }; then
        skip "NEON, which takes $compiler and qemu-aarch64"
        return
    fi
    set_up aarch64
    ROOT=$ROOT/tests/platforms/neon configure "$folder" -DCMAKE_C_COMPILER=$compiler -DCMAKE_C_FLAGS_RELEASE=-O1 \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        "-DCMAKE_CROSSCOMPILING_EMULATOR=$(IFS=';' && echo "${emulator[*]}")"
    run_ctest "$folder"
}

# CLEAT_PLATFORMS can name only some.
test_platforms() {
    local platform
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        skip "the other platforms, whose emulators are set up for Linux on x86-64"
        return
    fi
    for platform in ${CLEAT_PLATFORMS:-${PLATFORMS[@]} android-aarch64}; do try_platform "$platform"; done
}

# Of Maven's chatter, only the tests' counts.
maven_tests() { maven "$@" package | grep -vE '^(\[INFO\] ($|[^T]|T[^e])|\[[0-9]+/|-- )'; }

test_java() {
    local oldest newest options=()
    if oldest=$(find_jdk 17 17); then export JAVA_HOME=$oldest; else skip "Java's tests on JDK 17, which is not installed"; fi
    if newest=$(jdk_25); then
        [[ $newest == "$JAVA_HOME" ]] || options=("-Dcleat.secondJdk=$newest")
    else
        skip "Java's tests on JDK 25, which is not installed; JAVA25_HOME can name one"
    fi
    maven_tests "${options[@]}"
    # Maven leaves out the module foreign unless it runs on JDK 22 or later itself.
    if ((${#options[@]})); then
        JAVA_HOME=$newest maven_tests -pl cleat,foreign '-Dtest=cleat/foreign/*' -Dsurefire.failIfNoSpecifiedTests=false
    fi
    collect_jars cleat jocl ${newest:+foreign}
}

# As a user would build them: against the public headers and the jar. Each checks its own result.
test_examples() {
    local example program
    # As in the other tests, PoCL's own cache serves: to fill ours it would compile each kernel twice.
    local -x CLEAT_CACHE_DIR=/dev/null/none
    # This also builds what the others need.
    cd "$ROOT"
    ./dev demo
    printf '%s\n' 30 -4 1200 7 | ./dev demo - | grep -F -- '-4, 7, 30, 1200'
    mkdir -p "$BUILD/examples"
    for example in "$ROOT"/examples/c/*.c; do
        program=$BUILD/examples/$(basename "$example" .c)
        "${CC:-cc}" -std=c11 -Wall -Wextra -Werror -I"$ROOT/include" "$example" -o "$program" \
            -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lcleat
        "$program"
        "${CXX:-c++}" -std=c++11 -Wall -Wextra -Wpedantic -Werror -I"$ROOT/include" -fsyntax-only -x c++ "$example"
    done
    for example in "$ROOT"/examples/java/*.java; do
        "$JAVA_HOME/bin/java" --module-path "$BUILD/jars/cleat.jar" --add-modules cleat --enable-native-access=cleat \
            "$example"
    done
}

# on_driver PACKAGE runs the tests of C and Java with that package of conda-forge's as the only driver.
on_driver() (
    local folder=$BUILD/tools/${1%%=*}
    if [[ ! -d $folder ]]; then
        say "installing $1 from conda-forge, in build/tools"
        micromamba create -q -y -p "$folder" -c conda-forge "$1" >&2
    fi
    # With CI set, a driver that does not load is a failure, and no reason to skip.
    export OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors CI=true
    run_ctest "$BUILD/drivers" --label-exclude oclgrind
    # A JVM would bring the system's C++ library, which may be too old for the driver.
    LD_PRELOAD=$folder/lib/libstdc++.so.6 maven_tests -pl cleat,jocl
)

test_drivers() {
    configure "$BUILD/drivers" -DCLEAT_BUILD_TESTS=ON -DCLEAT_TEST_CACHE="$BUILD/cache/cleat"
    if has micromamba; then
        on_driver pocl-cpu=7.1
        on_driver intel-opencl-rt
    else
        skip "a current PoCL and Intel's CPU runtime, which take micromamba"
    fi
}

# On Oclgrind. Between them the runs must launch each of the library's kernels.
test_uninitialised() {
    local folder=$BUILD/drivers missed
    configure "$folder" -DCLEAT_BUILD_TESTS=ON -DCLEAT_TEST_UNINITIALISED=ON
    run_ctest "$folder" --label-regex uninitialised
    missed=$(grep -rhoP --include='*.cl' '^\w+_KERNEL( void |\()\K\w+' "$ROOT/src" | sort -u |
        comm -23 - <(sed -n 's/^launched //p' "$folder/Testing/Temporary/LastTest.log" | sort -u))
    [[ ! $missed ]] || fail "no run on Oclgrind launches" "$missed"
}

test_consumers() { bash "$ROOT/tests/consumers/run.sh" installed fetched maven; }

test_packages() { bash "$ROOT/tests/consumers/run.sh" packages; }

# The ordinary lint only formats these modules, since compiling them takes Spark.
test_spark() {
    local program=$BUILD/examples/spark
    use_spark_jdk
    build_spark_bench
    collect_jars cleat spark
    quietly maven -Plint,spark -pl spark-bench --also-make test-compile
    configure "$BUILD" -DCLEAT_BUILD_TESTS=ON
    quietly cmake --build "$BUILD" --target fake_gpu
    maven_tests -Pspark -pl cleat,spark '-Dtest=cleat/spark/**/*Test' -Dsurefire.failIfNoSpecifiedTests=false

    # The example, through the class that spark-submit starts.
    mkdir -p "$program"
    "$JAVA_HOME/bin/javac" -proc:none -cp "$BUILD/jars/*:$(spark_class_path)" -d "$program" "$ROOT"/examples/spark/*.java
    "$JAVA_HOME/bin/jar" cf "$program.jar" -C "$program" .
    printf '%s\n' patent warranty >"$program.words"
    spark_java -cp "$(spark_class_path)" org.apache.spark.deploy.SparkSubmit --master 'local[2]' \
        --conf spark.ui.enabled=false --jars "$BUILD/jars/cleat.jar,$BUILD/jars/cleat-spark.jar" \
        --class FindLines "$program.jar" "$program.words" "$ROOT/LICENSE" |
        grep -x "$(grep -ciwFf "$program.words" "$ROOT/LICENSE") lines hold a word"
}

[[ $* == --all ]] || check_parts test "$@"
need g++ has "${CXX:-c++}"
set_up c java tests
if [[ $# == 0 || $* == --all ]]; then
    run_parts test c sanitizers java
    side_by_side run_parts test neon races -- run_parts test examples consumers
fi
[[ $* != --all ]] || set -- long sweeps uninitialised drivers spark platforms packages
run_parts test "$@"
