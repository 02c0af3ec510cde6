#!/usr/bin/env bash
# ./dev package: the release files, in build/dist.
set -euo pipefail
# shellcheck source=scripts/platforms.sh
source "$(dirname "${BASH_SOURCE[0]}")/platforms.sh"

DIST=$BUILD/dist

# pack FOLDER GENERATOR
pack() {
    quietly cmake --build "$1"
    quietly cpack --config "$1/CPackConfig.cmake" -G "$2" -B "$1/packed"
}

# Linked against an old glibc, so that it runs on any distribution.
package_tarball() {
    local folder=$BUILD/cross/linux-x86_64 options=()
    [[ $(uname -sm) != "Linux x86_64" ]] || options=(-DCMAKE_CROSSCOMPILING_EMULATOR=env)
    configure_platform linux-x86_64 -DCLEAT_BUILD_TESTS=OFF "${options[@]}"
    pack "$folder" TGZ
    mv "$folder"/packed/*.tar.gz "$DIST"
}

package_deb() {
    local folder=$BUILD/deb
    need dpkg-dev has dpkg-shlibdeps
    need file has file
    set_up c
    configure "$folder" -DCMAKE_INSTALL_PREFIX=/usr -DCLEAT_INSTALL_ZSHDIR=share/zsh/vendor-completions
    pack "$folder" DEB
    mv "$folder"/packed/*.deb "$DIST"
}

package_jars() {
    local platform module jar modules=(cleat jocl) newest
    for platform in "${PLATFORMS[@]}"; do build_natives "$platform"; done
    if newest=$(find_jdk 22); then
        modules+=(foreign)
    else
        say "skipped: cleat-foreign.jar, which takes JDK 22 or later; JAVA25_HOME can name one"
    fi
    rm -rf "$ROOT"/java/*/target/dist
    JAVA_HOME=${newest:-$JAVA_HOME} quietly maven -Pdist -Dmaven.test.skip -pl "$(IFS=, && echo "${modules[*]}")" verify
    for module in "${modules[@]}"; do
        for jar in "$ROOT/java/$module"/target/dist/cleat*.jar; do install -m 644 "$jar" "$DIST"; done
    done
}

(($#)) || set -- tarball deb jars
check_parts package "$@"
set_up c java
mkdir -p "$DIST"
for part; do
    say "packaging: $part"
    "package_$part"
done
(cd "$DIST" && sha256sum cleat* >SHA256SUMS)
say "made, in build/dist:" "$(cd "$DIST" && echo *)"
