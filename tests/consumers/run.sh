#!/usr/bin/env bash
# Builds small projects, in a folder outside the checkout, against Cleat as its users get it.
# usage: run.sh installed|fetched|maven|packages...
set -euo pipefail
# shellcheck source=scripts/platforms.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/platforms.sh"

AWAY=$(mktemp -d)
trap 'rm -rf "$AWAY"' EXIT
cp -r "$ROOT/tests/consumers/." "$AWAY"
cd "$AWAY"
export CLEAT_CACHE_DIR=$BUILD/cache/cleat

works() { [[ $("$@") == "[2, 4, 6] and 2 matches" ]] || fail "wrong output from: $*"; }

# build_project FOLDER [CMAKE OPTION]...
build_project() {
    rm -rf "$1/build"
    quietly cmake -S "$1" -B "$1/build" "${@:2}"
    quietly cmake --build "$1/build" --target app "${TARGETS[@]}"
}

check_symbols() {
    local foreign
    foreign=$({ nm -DP --defined-only "$1/libcleat.so" && nm -gP --defined-only "$1/libcleat.a"; } | grep -v '^cleat_\|:$' || true)
    [[ ! $foreign ]] || fail "symbols outside cleat_: $foreign"
    readelf -d "$1/libcleat.so" | grep -q 'soname: \[libcleat\.so\.0\]'
}

check_help() {
    local -x PATH=$1/bin:$PATH
    mandoc -Tlint -Wwarning "$1/share/man/man1/cleat.1"
    mandoc -Tascii "$1/share/man/man1/cleat.1" | sed 's/.\x08//g' | grep -A1 -e '-f, --file WORDS' | grep -q 'take words'
    # shellcheck disable=SC2016 # for the inner shells
    [[ $(bash -c 'source "$0"; COMP_WORDS=(cleat sort --rev) COMP_CWORD=2; _cleat cleat --rev sort; echo "${COMPREPLY[@]}"' \
        "$1/share/bash-completion/completions/cleat") == --reverse ]] || fail "bash does not complete --rev"
    zsh -f complete.zsh "$1"/share/zsh/* 'cleat sor\t--rev\t--type f6\t' 'sort --reverse --type f64' ||
        fail "zsh does not complete"
}

# Uses an installation, wherever it lies.
use_prefix() {
    local TARGETS=(static_app) libraries
    libraries=$(dirname "$(find "$1" -name libcleat.so)")
    build_project installed -DCMAKE_PREFIX_PATH="$1"
    works installed/build/app
    works installed/build/static_app

    local -x PKG_CONFIG_PATH=$libraries/pkgconfig
    # shellcheck disable=SC2046 # as the manual has it
    cc main.c $(pkg-config --cflags --libs cleat) -o app
    works env LD_LIBRARY_PATH="$libraries" ./app
    check_symbols "$libraries"
}

use_installed() {
    configure "$BUILD"
    quietly cmake --build "$BUILD" --target cleat cleat_static cleat_man_page
    quietly cmake --install "$BUILD" --prefix "$AWAY/first"
    mv first moved
    use_prefix "$AWAY/moved"
    check_help "$AWAY/moved"
}

# Of the last commit, and without the time that optimising takes.
use_fetched() {
    local TARGETS=()
    build_project fetched -DCLEAT_URL="file://$ROOT" -DCLEAT_COMMIT="$(git -C "$ROOT" rev-parse HEAD)" -DCMAKE_BUILD_TYPE=Debug
    works fetched/build/app
}

use_maven() {
    local repository=$AWAY/repository group jars java=("$JAVA_HOME/bin/java")
    # Cleat goes to a repository of its own, which shares all else with the user's.
    mkdir -p "$repository" ~/.m2/repository
    for group in ~/.m2/repository/*; do [[ $group == */cleat || ! -e $group ]] || ln -s "$group" "$repository"; done
    mvn() { quietly command mvn -B -Dmaven.repo.local="$repository" "$@"; }
    (cd "$ROOT" && mvn install -Dmaven.test.skip -pl java/cleat,java/jocl -am)
    ls "$repository"/cleat/cleat{,-jocl}/*/*-{sources,javadoc}.jar >/dev/null
    mvn -f maven package

    jars=$(printf '%s:' "$repository"/cleat/cleat{,-jocl}/*/*[0-9].jar)maven/target/app-1.jar
    works "${java[@]}" --enable-native-access=ALL-UNNAMED -cp "$jars" consumer.Main
    works "${java[@]}" --enable-native-access=ALL-UNNAMED -cp maven/target/fat.jar consumer.Main
    works "${java[@]}" --enable-native-access=cleat -p "$jars" -m consumer/consumer.Main
    "$JAVA_HOME/bin/jlink" -p "$jars" --add-modules consumer --output image
    works image/bin/java --enable-native-access=cleat -m consumer/consumer.Main
}

use_packages() {
    local dist=$BUILD/dist platform
    need lintian has lintian
    need llvm has llvm-objdump
    set_up
    "$ROOT/dev" package
    mkdir tarball
    tar -C tarball --strip-components=1 -xf "$dist"/cleat-*.tar.gz
    use_prefix "$AWAY/tarball"
    check_help "$AWAY/tarball"
    dpkg-deb -x "$dist"/cleat_*.deb deb
    use_prefix "$AWAY/deb/usr"
    # It is one package, from no archive, whose history is the repository's. CPack always has it call ldconfig.
    lintian --allow-root --fail-on error,warning "$dist"/cleat_*.deb --suppress-tags "$(printf '%s,' malformed-contact \
        no-changelog maintscript-calls-ldconfig package-name-doesnt-match-sonames link-to-shared-library-in-wrong-package)"

    ls "$dist"/cleat{,-jocl}-{sources,javadoc}.jar >/dev/null
    "$JAVA_HOME/bin/jar" xf "$dist/cleat.jar" cleat/native
    for platform in "${PLATFORMS[@]}"; do bash "$ROOT/tests/platforms/inspect.sh" "cleat/native/$platform"; done
    (($(stat -c %s "$dist/cleat.jar") < 10000000)) || fail "cleat.jar has passed 10 MB"
    works "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -cp "$dist/cleat.jar:$dist/cleat-jocl.jar" \
        maven/src/main/java/consumer/Main.java
}

need git has git
need mandoc has mandoc
need pkg-config has pkg-config
need zsh has zsh
set_up c java driver
for way; do "use_$way"; done
