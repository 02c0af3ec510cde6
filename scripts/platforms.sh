# shellcheck shell=bash
# Cross builds, and their tests. To be sourced; it brings in build.sh. A platform is a file of cmake/toolchains.
#
#   build_natives PLATFORM     leaves the library and the JNI glue in build/cross/natives/PLATFORM
#   try_platform PLATFORM      builds it all, and runs the tests that this machine can

# shellcheck source=scripts/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

# Those of the jar.
# shellcheck disable=SC2034
PLATFORMS=(linux-x86_64 linux-musl-x86_64 linux-aarch64 linux-arm linux-i386 windows-x86_64 macos-x86_64 macos-aarch64)

JAVA_PACKAGES=(libc6 libgcc-s1 libstdc++6 zlib1g openjdk-17-jre-headless)
ZIG_VERSION=0.14.1
MUSL=/lib/ld-musl-x86_64.so.1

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
    local toolchain=$ROOT/cmake/toolchains/$1.cmake zig
    [[ -f $toolchain ]] || fail "there is no platform \"$1\"; see cmake/toolchains"
    [[ $1 != linux-arm ]] || need gcc-arm-linux-gnueabihf has arm-linux-gnueabihf-gcc
    set_up c java
    zig=$(find_zig)
    # zig has a cache of its own.
    configure "$BUILD/cross/$1" --no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE="$toolchain" -DCLEAT_ZIG="$zig" \
        -DCMAKE_C_COMPILER_LAUNCHER= -DCLEAT_BUILD_JNI=ON "${@:2}"
}

# build_platform PLATFORM TARGET...
build_platform() { quietly cmake --build "$BUILD/cross/$1" --parallel "$(nproc)" --target "${@:2}"; }

build_natives() {
    say "building the natives for $1"
    configure_platform "$1"
    build_platform "$1" cleat_natives
    install -D -m 644 -t "$BUILD/cross/natives/$1" "$BUILD/cross/$1/natives/$1"/*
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

# from_conda FOLDER WORD... installs a package of conda-forge's, unless it is there; fails if there is no way to.
from_conda() {
    [[ ! -d $1 ]] || return 0
    has micromamba || return
    say "installing ${*: -1} from conda-forge, in build/tools"
    quietly micromamba create -q -y -p "$1" -c conda-forge "${@:2}"
}

# Prints a folder with glibc 2.17 itself, or / if there is no way to it.
oldest_glibc() {
    if from_conda "$BUILD/tools/glibc" sysroot_linux-64=2.17; then
        echo "$BUILD/tools/glibc/x86_64-conda-linux-gnu/sysroot"
    else
        skip "glibc 2.17 itself, which takes micromamba; this machine's stands in"
        echo /
    fi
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
    build_platform "$1" platform_tests
    [[ $1 != windows-* ]] || start_wine
    ctest --test-dir "$BUILD/cross/$1" --parallel "$(nproc)" --output-on-failure --no-tests=error |
        awk '/\*Skipped/ { skipped++; next }
            !/^ *Start +[0-9]+:|\(Skipped\)$|did not run:/
            END { print skipped " of those were skipped; the native build runs them" }'
}

# run_java PLATFORM JAVA WORD... runs tests/platforms/Natives.java, which finds that platform's natives as it would in
# the jar.
run_java() {
    local classes=$BUILD/cross/java
    if [[ ! ${HAS_JAVA_CLASSES-} ]]; then
        quietly maven -Dcleat.skipNatives -Dmaven.test.skip -pl cleat compile
        rm -rf "$classes"
        cp -r "$ROOT/java/cleat/target/classes" "$classes"
        rm "$classes/module-info.class"
        "$JAVA_HOME/bin/javac" --release 17 -cp "$classes" -d "$classes" "$ROOT/tests/platforms/Natives.java"
        HAS_JAVA_CLASSES=yes
    fi
    rm -rf "$classes/cleat/native"
    cp -r "$BUILD/cross/$1/natives" "$classes/cleat/native"
    (cd "$classes" && LC_ALL=C.UTF-8 "${@:2}" --enable-native-access=ALL-UNNAMED -cp . Natives)
}

# Debian has no JDK for musl, but Temurin's for glibc lacks only a few functions there.
run_java_on_musl() {
    local folder=$BUILD/cross/$1 jdk loader=ld-linux-x86-64.so.2
    if ! jdk=$(find_jdk 25 25) || ! grep -q Temurin "$jdk/release"; then
        skip "Java on musl, which takes Temurin's JDK 25; JAVA25_HOME can name one"
        return
    fi
    # The JDK asks for glibc's loader too, so they go under its name.
    "$folder/zig/cc" -shared -fPIC "$ROOT/tests/platforms/glibc_names.c" -o "$folder/$loader"
    run_java "$1" $MUSL --library-path "$folder:$jdk/lib:$jdk/lib/server" --preload $loader "$jdk/bin/java"
}

run_java_on_windows() {
    local jdk=$BUILD/tools/windows-jdk
    if ! from_conda "$jdk" --platform win-64 --no-deps openjdk=17; then
        skip "Java on Windows, whose JDK takes micromamba"
        return
    fi
    start_wine
    run_java "$1" wine "$jdk/Library/lib/jvm/bin/java.exe" -Dkernel=true
}

build_android() {
    local file linux=$BUILD/cross/linux-aarch64
    if [[ ${ANDROID_NDK_HOME-} ]]; then
        configure "$BUILD/cross/$1" -DCMAKE_TOOLCHAIN_FILE="$ROOT/cmake/toolchains/$1.cmake"
        build_platform "$1" cleat cleat_command
        return
    fi
    say "skipped: the build for $1, which takes the NDK in ANDROID_NDK_HOME; its own lines are compiled as for Linux"
    configure_platform linux-aarch64
    grep -rl __ANDROID__ "$ROOT"/{src,cli} | while read -r file; do
        "$linux/zig/cc" -D__ANDROID__ -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -Wall -Wextra -Werror \
            -I"$ROOT/include" -I"$ROOT/src" -isystem "$linux/headers" -c "$file" -o "$linux/android.o"
    done
}

try_platform() {
    local root
    say "platform: $1"
    need qemu-user has qemu-aarch64
    need llvm has llvm-objdump
    set_up c java driver
    if [[ " ${PLATFORMS[*]} " == *" $1 "* ]]; then
        build_natives "$1"
        bash "$ROOT/tests/platforms/inspect.sh" "$BUILD/cross/natives/$1"
    fi
    case $1 in
    linux-x86_64)
        root=$(oldest_glibc)/lib64
        run_platform "$1" portable qemu-x86_64 -cpu Nehalem "$root/ld-linux-x86-64.so.2" --library-path "$root"
        "$BUILD/cross/$1/bin/cleat" doctor
        run_java "$1" "$JAVA_HOME/bin/java" -Dkernel=true
        ;;
    linux-musl-x86_64)
        need musl test -e $MUSL
        # Unless it is given a shared library, zig links programs statically, and they can load no driver.
        configure_platform "$1" -DCMAKE_EXE_LINKER_FLAGS=$MUSL
        run_platform "$1" "" env
        run_java_on_musl "$1"
        ;;
    linux-aarch64)
        root=$(unpack_foreign arm64 "${JAVA_PACKAGES[@]}")
        run_platform "$1" neon qemu-aarch64 -cpu cortex-a72 -L "$root"
        run_java "$1" qemu-aarch64 -cpu cortex-a72 -L "$root" "$root/usr/lib/jvm/java-17-openjdk-arm64/bin/java" -Xint
        ;;
    linux-arm)
        root=$(unpack_foreign armhf "${JAVA_PACKAGES[@]}")
        run_platform "$1" portable qemu-arm -L "$root"
        run_java "$1" qemu-arm -L "$root" "$root/usr/lib/jvm/java-17-openjdk-armhf/bin/java" -Xint
        ;;
    linux-i386)
        root=$(unpack_foreign i386 "${JAVA_PACKAGES[@]}")
        run_platform "$1" portable qemu-i386 -L "$root"
        run_java "$1" qemu-i386 -L "$root" "$root/usr/lib/jvm/java-17-openjdk-i386/bin/java" -Xint
        ;;
    windows-x86_64)
        need wine has wine
        need wine64 has wine
        run_platform "$1" "" wine
        run_java_on_windows "$1"
        ;;
    android-aarch64)
        build_android "$1"
        ;;
    *)
        configure_platform "$1"
        build_platform "$1" cleat_command
        say "skipped: the tests for $1, which is only built"
        ;;
    esac
}
