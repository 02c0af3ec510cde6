# Types keys into an interactive zsh, and succeeds if the line that they complete to holds the given text.
# usage: zsh -f complete.zsh FOLDER_OF_COMPLETIONS KEYS TEXT
zmodload zsh/zpty
zpty shell 'TERM=dumb zsh -fi'
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD"
zpty -w shell "cleat() { if [[ \$* == *--help ]]; then command cleat \$@; else print -r -- \"<\$*>\"; exit; fi }"
zpty -w shell "$(print -- $2)"
zpty -w shell exit
[[ $(zpty -r shell) == *"<$3>"* ]]
