#compdef cleat
# Zsh's completion for cleat. The commands and options come from its help.

local cleat=$words[1] line name
local -a specs match mbegin mend

if ((CURRENT == 2)); then
    for line in ${(f)"$($cleat --help)"}; do
        [[ $line =~ '^  ([a-z]+) +(.*)' ]] && specs+="$match[1]:$match[2]"
    done
    _describe command specs
    return
fi

local -A choices=(--device '(auto host gpu opencl-cpu opencl)' --format '(text raw npy)'
    --type '(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64)')
shift words
((CURRENT--))
for line in ${(f)"$($cleat $words[1] --help 2>/dev/null)"}; do
    [[ $line =~ '^  (-.|  ). (--[a-z-]+)[^ ]*( [A-Z][^ ]*)? +(.*)' ]] || continue
    for name in ${match[1]// /} $match[2]; do
        specs+="*${name}[${match[4]//[][]/}]${match[3]:+:value:${choices[$match[2]]:-_files}}"
    done
done
_arguments -s $specs '*:file:_files'
