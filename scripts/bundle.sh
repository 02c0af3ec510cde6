#!/usr/bin/env bash
# Makes bundle/, for a GPU machine that has a C compiler, CMake and OpenCL's headers, but no network and no Java.
# The C is built there, as nvcc's has to be. bundle_run.sh is its one command.
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

MOST_MIB=50
OUT=$ROOT/bundle
STAGE=$BUILD/bundle
LAUNCHER=org.junit.platform:junit-platform-console-standalone:1.14.5

# pack NAME FOLDER PATH... compresses paths below the folder into a part of the bundle.
pack() { tar -C "$2" -cf - "${@:3}" | xz -T0 -5 >"$OUT/$1.tar.xz"; }

pack_runtime() {
    local home
    home=$(jdk_25) || fail "the bundle needs JDK 25; JAVA25_HOME can name one"
    rm -rf "$STAGE/build/java"
    quietly "$home/bin/jlink" --add-modules java.base,java.management,java.logging,jdk.unsupported,jdk.zipfs \
        --strip-debug --no-header-files --no-man-pages --output "$STAGE/build/java"
    pack runtime "$STAGE" build/java
}

pack_libraries() {
    local peers=$STAGE/build/peers
    [[ -d $BUILD/peers/include/hwy ]] || ! has micromamba || install_vqsort
    rm -rf "$peers"
    mkdir -p "$peers"/{include,lib}
    cp /usr/include/{cmocka,xxhash}.h "$peers/include"
    cp -a "$(dirname "$("${CC:-cc}" -print-file-name=libcmocka.so)")"/libcmocka.so* "$peers/lib"
    if [[ -d $BUILD/peers/include/hwy ]]; then
        cp -a "$BUILD/peers/include/hwy" "$peers/include"
        cp -a "$BUILD"/peers/lib/{libhwy*,cmake} "$peers/lib"
    fi
    pack libraries "$STAGE" build/peers
}

pack_test_libraries() {
    local goal=org.apache.maven.plugins:maven-dependency-plugin:3.8.1 folder=$STAGE/build/test-jars
    quietly maven -pl cleat "$goal:copy" -Dartifact="$LAUNCHER" -DoutputDirectory="$folder" \
        "$goal:copy-dependencies" -DincludeGroupIds=org.assertj,net.jqwik
    pack test-libraries "$STAGE" build/test-jars
}

# Texts for the matcher's benchmark, if it has made them. The generated ones are cut short, as it repeats them anyway.
pack_inputs() {
    local inputs=$STAGE/build/inputs name
    [[ -f $BUILD/inputs/logs.txt ]] || return 0
    mkdir -p "$inputs"
    cp "$BUILD"/inputs/{english.txt,*-{10,1000,100000}.words} "$inputs"
    for name in dna logs; do head -c 8000000 "$BUILD/inputs/$name.txt" >"$inputs/$name.txt"; done
    pack inputs "$STAGE" build/inputs
}

need xz-utils has xz
need git has git
set_up c java tests
mkdir -p "$OUT" "$STAGE/build"
# These parts change only with the tools; delete bundle/ to have them made again.
for part in runtime libraries test-libraries inputs; do
    [[ -s $OUT/$part.tar.xz ]] || "pack_${part//-/_}"
done

say "building the jars and their tests"
home=$(jdk_25)
JAVA_HOME=$home quietly maven -DskipTests package
cd "$ROOT"
mapfile -t modules < <(find java -maxdepth 3 -path 'java/*/target/cleat*.jar' ! -path 'java/spark*' | cut -d/ -f2 | sort -u)
collect_jars "${modules[@]}"
mapfile -t sources < <(git ls-files --cached --others --exclude-standard)
# A bundle has no Spark.
mapfile -t tests < <(find java -maxdepth 3 -path 'java/*/target/test-classes' ! -path 'java/spark*')
pack project "$ROOT" "${sources[@]}" build/jars "${tests[@]}"
install scripts/bundle_run.sh "$OUT/run"

size=$(du -sm "$OUT" | cut -f1)
((size < MOST_MIB)) || fail "bundle/ has $size MiB, and should stay under $MOST_MIB"
say "made bundle/, $size MiB; copy it to the GPU machine, and start bundle/run there"
