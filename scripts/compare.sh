#!/usr/bin/env bash
# ./dev compare COMMIT [c] [java]: fails if a program written against that commit could break on this tree.
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

# debug_library TREE FOLDER: abidiff reads the types from the debugging information.
debug_library() {
    quietly cmake -S "$1" -B "$2" -DCMAKE_BUILD_TYPE=Debug
    quietly cmake --build "$2" --target cleat
}

# header_parts TREE prints what programs take from the headers alone, unseen by abidiff: macros and inline functions.
header_parts() {
    printf '#include "%s"\n' "$1"/include/cleat/*.h | "${CC:-cc}" -I"$1/include" -DCL_TARGET_OPENCL_VERSION=300 -E -P -dD - |
        grep -oE '^#define CLEAT_\w+ .+|static inline [^(]* cleat_\w+\([^)]*\)' | grep -v '^#define CLEAT_VERSION ' | sort -u
}

compare_c() {
    local lost
    debug_library "$OLD" "$OLD/build/debug"
    debug_library "$ROOT" "$BUILD/compare/debug"
    # Not --headers-dir, which takes size_t and uint32_t for private too, and overlooks a change from one to the other.
    printf '%s\n' '[suppress_type]' 'type_kind = struct' 'source_location_not_regexp = include/cleat/' >"$OLD/private"
    abidiff --no-added-syms --fail-no-debug-info --suppressions "$OLD/private" \
        "$OLD/build/debug/lib/libcleat.so" "$BUILD/compare/debug/lib/libcleat.so" || fail "the C ABI has changed, as above"
    header_parts "$OLD" >"$OLD/header_parts"
    lost=$(header_parts "$ROOT" | comm -13 - "$OLD/header_parts")
    [[ ! $lost ]] || fail "the C headers have lost or changed:"$'\n'"$lost"
}

compare_java() {
    local tool=$BUILD/tools/japicmp tree module old=() new=() modules=cleat,jocl newest
    if newest=$(find_jdk 22); then export JAVA_HOME=$newest modules+=,foreign; fi
    quietly mvn -B -f "$ROOT/java/tools/japicmp.xml" -DincludeScope=runtime -DoutputDirectory="$tool" \
        org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
    for tree in "$OLD" "$ROOT"; do
        ROOT=$tree quietly maven -Dmaven.test.skip -Dcleat.skipNatives -pl "$modules" package
    done
    for module in ${modules//,/ }; do
        old+=("$OLD/java/$module/target/$(jar_name "$module")")
        new+=("$ROOT/java/$module/target/$(jar_name "$module")")
    done
    local IFS=';'
    "$JAVA_HOME/bin/java" -cp "$tool/*" japicmp.JApiCmp --old "${old[*]}" --new "${new[*]}" --exclude cleat.internal --only-incompatible \
        --ignore-missing-classes --error-on-binary-incompatibility --error-on-source-incompatibility ||
        fail "the Java API has changed, as above"
}

(($#)) || fail "compare takes a commit, such as the last release's"
commit=$(git -C "$ROOT" rev-parse --verify --quiet "$1^{commit}") || fail "\"$1\" is not a commit"
shift
(($#)) || set -- c java
check_parts compare "$@"
need abigail-tools has abidiff
set_up c java
OLD=$BUILD/compare/$commit
mkdir -p "$OLD"
git -C "$ROOT" archive "$commit" | tar -C "$OLD" -xf -
for part; do
    "compare_$part"
    say "compatible with ${commit:0:7}: $part"
done
