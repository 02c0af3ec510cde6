# Bash's completion for cleat. The commands and options come from its help.
_cleat() {
    local cleat=$1 word=$2 previous=$3 choices=
    if ((COMP_CWORD == 1)); then
        choices="$("$cleat" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    elif [[ $previous == --device ]]; then
        choices="auto host gpu opencl-cpu opencl"
    elif [[ $previous == --type ]]; then
        choices="i8 u8 i16 u16 i32 u32 i64 u64 f32 f64"
    elif [[ $previous == --format ]]; then
        choices="text raw npy"
    elif [[ $word == -* ]]; then
        choices=$("$cleat" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  .\{4\}\(--[a-z-]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _cleat cleat
