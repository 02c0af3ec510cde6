# shellcheck shell=bash
# Cross builds, and their tests. To be sourced; it brings in build.sh. A platform is a file of cmake/toolchains.
#
#   build_natives PLATFORM     leaves the library and the JNI glue in build/cross/natives/PLATFORM
#   try_platform PLATFORM      builds it all, and runs the tests that this machine can

# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

# Those of the jar.
# shellcheck disable=SC2034
PLATFORMS=(linux-x86_64 linux-musl-x86_64 linux-aarch64 windows-x86_64 macos-x86_64 macos-aarch64)

ZIG_VERSION=0.14.1

# Prints the path of zig, which its makers publish as a Python package.
find_zig() {
    local tools=$BUILD/tools/zig
    if ! compgen -G "$tools/lib/*/site-packages/ziglang-$ZIG_VERSION.dist-info" >/dev/null; then
        need python3-venv has_venv
        set_up c
        say "installing zig $ZIG_VERSION, in build/tools"
        quietly python3 -m venv --clear "$tools"
        quietly "$tools/bin/pip" install "ziglang==$ZIG_VERSION"
    fi
    compgen -G "$tools/lib/*/site-packages/ziglang/zig"
}

# configure_platform PLATFORM [CMAKE OPTION]...
configure_platform() {
    local toolchain=$ROOT/cmake/toolchains/$1.cmake zig has_java=ON
    [[ -f $toolchain ]] || fail "there is no platform \"$1\"; see cmake/toolchains"
    [[ $1 != linux-arm ]] || has_java=OFF
    set_up c java
    zig=$(find_zig)
    # zig has a cache of its own.
    configure "$BUILD/cross/$1" --no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE="$toolchain" -DCLEAT_ZIG="$zig" \
        -DCMAKE_C_COMPILER_LAUNCHER= -DCLEAT_BUILD_JNI=$has_java "${@:2}"
}

# build_platform PLATFORM TARGET...
build_platform() { quietly cmake --build "$BUILD/cross/$1" --parallel "$(nproc)" --target "${@:2}"; }

build_natives() {
    say "building the natives for $1"
    configure_platform "$1"
    build_platform "$1" cleat_natives
    mkdir -p "$BUILD/cross/natives/$1"
    install -m 644 "$BUILD/cross/$1/natives/$1"/* "$BUILD/cross/natives/$1/"
}

# unpack_foreign ARCHITECTURE PACKAGE... prints a folder that holds Debian's packages for another processor.
unpack_foreign() {
    local folder=$BUILD/tools/debian-$1 package
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State=$folder/apt"
        -o Dir::State::status=/dev/null -o "Dir::Cache=$folder/apt" -o "APT::Sandbox::User=$(id -un)")
    if [[ ! -d $folder/root ]]; then
        say "unpacking ${*:2} for $1, in build/tools"
        mkdir -p "$folder/apt/lists/partial"
        "${apt[@]}" update >&2 || true
        (cd "$folder/apt" && quietly "${apt[@]}" download "${@:2}") || return
        for package in "$folder"/apt/*.deb; do dpkg-deb --extract "$package" "$folder/part"; done
        mv "$folder/part" "$folder/root"
    fi
    echo "$folder/root"
}

# Prints a folder with glibc 2.17 itself, or / if there is no way to it.
oldest_glibc() {
    local folder=$BUILD/tools/glibc
    if [[ ! -d $folder ]] && has micromamba; then
        say "installing glibc 2.17 from conda-forge, in build/tools"
        micromamba create -q -y -p "$folder" -c conda-forge sysroot_linux-64=2.17 >&2
    fi
    compgen -G "$folder/x86_64-conda-linux-gnu/sysroot" && return
    skip "glibc 2.17 itself, which takes micromamba; this machine's stands in"
    echo /
}

start_wine() {
    export WINEPREFIX=$BUILD/tools/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    # A test's own OpenCL.dll goes before Wine's, which leads to this machine's drivers.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=;opencl=n,b'
    [[ -d $WINEPREFIX ]] || quietly wine wineboot --init
    # Else each run would start Wine's services, and wait for them to let go of its output.
    wineserver --persistent=60 &>/dev/null || true
    wine cmd /c exit &>/dev/null
}

# run_platform PLATFORM ISA [EMULATOR WORD]... where ISA is the code that the host should choose, or "" for any.
run_platform() {
    local emulator
    emulator=$(IFS=';' && echo "${*:3}")
    configure_platform "$1" -DCLEAT_BUILD_TESTS=ON -DCLEAT_EXPECTED_ISA="$2" -DCMAKE_CROSSCOMPILING_EMULATOR="$emulator"
    build_platform "$1" cleat platform_tests
    [[ $1 != windows-* ]] || start_wine
    ctest --test-dir "$BUILD/cross/$1" --parallel "$(nproc)" --output-on-failure --no-tests=error |
        grep -vE '^ *Start +[0-9]+:|\(Skipped\)$|did not run:'
}

# run_java PLATFORM JAVA WORD... runs tests/platforms/Natives.java on that platform's natives.
run_java() {
    local classes=$BUILD/cross/java
    build_platform "$1" cleat_natives
    if [[ ! ${HAS_JAVA_CLASSES-} ]]; then
        build_jars jocl
        "$JAVA_HOME/bin/javac" --release 17 -cp "$BUILD/jars/cleat.jar" -d "$classes" "$ROOT/tests/platforms/Natives.java"
        (cd "$classes" && "$JAVA_HOME/bin/jar" xf "$BUILD/jars/cleat.jar" cleat && rm -r cleat/native)
        HAS_JAVA_CLASSES=yes
    fi
    (cd "$classes" && LC_ALL=C.UTF-8 "${@:2}" -Dcleat.library.path="../$1/natives/$1" -cp . Natives)
}

try_platform() {
    local root
    say "platform: $1"
    need qemu-user has qemu-aarch64
    case $1 in
    linux-x86_64)
        set_up c
        root=$(oldest_glibc)
        run_platform "$1" portable qemu-x86_64 -cpu Nehalem -L "$root" -E "LD_LIBRARY_PATH=$root/lib64"
        "$BUILD/cross/$1/bin/cleat" doctor
        run_java "$1" "$JAVA_HOME/bin/java"
        ;;
    linux-musl-x86_64)
        run_platform "$1" "" env
        build_platform "$1" cleat_natives
        ;;
    linux-aarch64)
        root=$(unpack_foreign arm64 libc6 libgcc-s1 libstdc++6 zlib1g openjdk-17-jre-headless)
        run_platform "$1" neon qemu-aarch64 -cpu cortex-a72 -L "$root"
        run_java "$1" qemu-aarch64 -cpu cortex-a72 -L "$root" "$root/usr/lib/jvm/java-17-openjdk-arm64/bin/java" -Xint
        ;;
    linux-arm)
        need libc6-armhf-cross test -e /usr/arm-linux-gnueabihf/lib/libc.so.6
        run_platform "$1" portable qemu-arm -L /usr/arm-linux-gnueabihf
        ;;
    windows-x86_64)
        need wine has wine
        need wine64 has wine
        run_platform "$1" "" wine
        build_platform "$1" cleat_natives
        ;;
    *)
        if [[ $1 == android-* && ! ${ANDROID_NDK_HOME-} ]]; then
            say "skipped: $1, which takes the NDK that ANDROID_NDK_HOME names"
            return
        fi
        configure_platform "$1"
        build_platform "$1" cleat_command cleat_natives
        say "skipped: the tests for $1, which is only built"
        ;;
    esac
}
