# shellcheck shell=bash
# Finds the tools that a command needs, and on Debian and Ubuntu installs those that are missing. To be sourced.
#
#   set_up GROUP...            the groups are the needs_ functions below
#   need PACKAGE CHECK...      adds the Debian package to the next set_up, unless the check passes
#
# Everything here prints to standard error, which leaves standard output to the command's result.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$ROOT/build
MISSING=()

say() { printf 'dev: %s\n' "$*" >&2; }

fail() {
    say "$*"
    exit 2
}

# A check that this machine cannot run. CI must run them all.
skip() {
    [[ ${CI-} != true ]] || fail "$*"
    say "skipped: $*"
}

# check_parts VERB PART... fails unless each has a function VERB_PART.
check_parts() {
    local part
    for part in "${@:2}"; do
        declare -F "$1_$part" >/dev/null ||
            fail "$1 has no part \"$part\"; it has $(compgen -A function "$1_" | sed "s/^$1_//" | paste -sd' ')"
    done
}

# run_parts VERB PART... runs those functions in turn.
run_parts() {
    local part started
    for part in "${@:2}"; do
        started=$SECONDS
        say "$1 $part"
        "$1_$part"
        say "$1 $part: passed, in $((SECONDS - started)) s"
    done
}

has() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | "${CC:-cc}" -E -x c - &>/dev/null; }
has_driver() { compgen -G "/etc/OpenCL/vendors/*${1-}*.icd" >/dev/null; }
# Only the peers need the system's ICD loader, and no driver's package brings it.
has_loader() { [[ $(PATH=$PATH:/sbin ldconfig -p) == *libOpenCL.so.1* ]]; }

need() { "${@:2}" || MISSING+=("$1"); }

needs_c() {
    need gcc has "${CC:-cc}"
    need libc6-dev has_header stdio.h
    need cmake has cmake
    need ninja-build has ninja
    need opencl-c-headers has_header CL/cl_icd.h
    need libxxhash-dev has_header xxhash.h
}

needs_java() {
    need jdk use_jdk
    need maven has mvn
}

# Cleat works without a driver, so this is no reason to stop.
needs_driver() {
    if can_install; then
        need pocl-opencl-icd has_driver
    fi
}

needs_tests() {
    need libcmocka-dev has_header cmocka.h
    need pocl-opencl-icd has_driver pocl
    need ocl-icd-libopencl1 has_loader
    need oclgrind has oclgrind
    need python3 has python3
}

needs_aarch64() {
    need gcc-aarch64-linux-gnu has aarch64-linux-gnu-gcc
    need libc6-dev-arm64-cross test -e /usr/aarch64-linux-gnu/include/stdio.h
    need qemu-user has qemu-aarch64
}

needs_linters() {
    need libcmocka-dev has_header cmocka.h
    need git has git
    need clang-format has clang-format
    need clang-tidy has clang-tidy
    need shellcheck has shellcheck
    need python3-venv has_venv
}

has_venv() { python3 -c 'import ensurepip, venv' &>/dev/null; }

set_up() {
    local group
    [[ ! ${CLEAT_BUNDLE-} ]] || return 0
    for group; do "needs_$group"; done
    if ((${#MISSING[@]})); then
        can_install || fail "please install what Debian calls: ${MISSING[*]/#jdk/default-jdk (17 or later)}"
        install_packages "${MISSING[@]}"
        MISSING=()
    fi
    if [[ " $* " == *" java "* ]]; then
        use_jdk || fail "Cleat needs JDK 17 or later; install one, or point JAVA_HOME at it"
    fi
}

can_install() { has apt-get && { ((EUID == 0)) || has sudo; }; }

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    # Steps that run side by side take turns.
    flock "$ROOT/dev" "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" \
        </dev/null >/dev/null
}

update_package_lists() {
    # One unreachable source fails the update, though the others may have all that we need.
    [[ ${LISTS_UPDATED-} ]] || apt_get update || say "apt-get update failed; going on with the lists at hand"
    LISTS_UPDATED=yes
}

apt_offers() { [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]; }

install_packages() {
    update_package_lists
    local jdk=default-jdk-headless
    if apt_offers openjdk-17-jdk-headless; then jdk=openjdk-17-jdk-headless; fi
    local packages
    mapfile -t packages < <(printf '%s\n' "${@/#jdk/$jdk}" | sort -u)
    say "installing ${packages[*]}"
    apt_get install -y --no-install-recommends "${packages[@]}" || fail "could not install ${packages[*]}"
}

# find_jdk LEAST [MOST] prints the folder of a JDK whose version is in that range.
find_jdk() {
    local home version on_path=
    if has javac; then on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")"); fi
    for home in "${JAVA_HOME-}" "$on_path" "${JAVA25_HOME-}" /usr/lib/jvm/* "$BUILD/tools/jdk25/lib/jvm"; do
        [[ -x $home/bin/javac && -f $home/release ]] || continue
        version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
        if ((version >= $1 && version <= ${2:-999})); then
            echo "$home"
            return
        fi
    done
    return 1
}

use_jdk() {
    local home
    home=$(find_jdk 17) && export JAVA_HOME=$home
}

use_spark_jdk() {
    JAVA_HOME=$(find_jdk 17 21) || fail "Spark 4.0 runs on JDK 17 to 21; install one, or point JAVA_HOME at it"
}

# Prints the folder of a JDK 25, which it installs if it has to; fails if there is no way to.
jdk_25() {
    find_jdk 25 25 && return
    if can_install && update_package_lists && apt_offers openjdk-25-jdk-headless; then
        install_packages openjdk-25-jdk-headless
    elif has micromamba; then
        say "installing JDK 25 from conda-forge, in build/tools"
        micromamba create -q -y -p "$BUILD/tools/jdk25" -c conda-forge 'openjdk=25' >&2
    fi
    find_jdk 25 25
}
