#!/usr/bin/env bash
# inspect.sh FOLDER checks what the natives of the platform that the folder is named after ask of a system's loader,
# and what they export. For macOS it is the only test.
set -euo pipefail
cd "$1"
PLATFORM=$(basename "$PWD")

fail() {
    echo "$PLATFORM: $*" >&2
    exit 1
}

# only WHAT PATTERN fails unless there are lines of input, and each matches.
only() {
    local lines others
    lines=$(cat)
    others=$(grep -vxE "$2" <<<"$lines") || return 0
    fail "unexpected $1: $(head -n 5 <<<"${others:-none}")"
}

OURS='cleat_.*|Java_cleat_.*|JNI_OnLoad'

inspect_linux() {
    local file system='libc\.so'
    [[ $PLATFORM == *musl* ]] || system='lib(c|m|dl|pthread)\.so\.[0-9]|ld-linux[-.].*'
    for file in libcleat.so.0 libcleat_jni.so; do
        llvm-objdump -p $file | sed -n 's/^ *NEEDED *//p' | only "libraries of $file" "libcleat\.so\.0|$system"
        llvm-nm -Dj --defined-only $file | only "exports of $file" "$OURS|_init|_fini"
        [[ $PLATFORM == *musl* ]] ||
            llvm-objdump -p $file | grep -o 'GLIBC_.*' | only "glibc for $file" 'GLIBC_2\.([0-9]|1[0-7])(\.[0-9]+)?'
    done
    # shellcheck disable=SC2016 # for the loader
    llvm-objdump -p libcleat_jni.so | sed -n 's/^ *RUNPATH *//p' | only "way to the core" '\$ORIGIN'
}

inspect_windows() {
    local file
    for file in cleat.dll cleat_jni.dll; do
        llvm-readobj --coff-imports $file | sed -n 's/^ *Name: //p' |
            only "libraries of $file" '(cleat|KERNEL32|ADVAPI32|api-ms-win-crt-.*)\.dll'
        llvm-readobj --coff-exports $file | sed -n 's/^ *Name: //p' | only "exports of $file" "$OURS"
    done
    # zig has a slow one, which elsewhere would show among the exports.
    llvm-readobj --coff-imports cleat.dll | grep -w memset | only "source of memset" ' *Symbol: memset .*'
}

# load_command FILE COMMAND FIELD
load_command() {
    llvm-objdump --macho --private-headers "$1" |
        awk -v command="$2" -v field="$3" '$1 == "cmd" { inside = $2 == command } inside && $1 == field { print $2 }'
}

inspect_macos() {
    local file
    for file in libcleat.0.dylib libcleat_jni.dylib; do
        load_command $file LC_ID_DYLIB name | only "name of $file" "@rpath/$file"
        load_command $file LC_LOAD_DYLIB name |
            only "libraries of $file" '@rpath/libcleat\.0\.dylib|/usr/lib/libSystem\.B\.dylib'
        load_command $file LC_BUILD_VERSION minos | only "oldest system for $file" '11\.0'
        llvm-nm -gjU $file | only "exports of $file" "_($OURS|__dso_handle|_mh_dylib_header)"
        # Apple's own processors run no code without one.
        [[ $PLATFORM != *aarch64 ]] || load_command $file LC_CODE_SIGNATURE datasize | only "signature of $file" '[0-9]+'
    done
    load_command libcleat_jni.dylib LC_RPATH path | only "way to the core" @loader_path
}

"inspect_${PLATFORM%%-*}"
