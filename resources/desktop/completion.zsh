#compdef pilothouse
# The words come from the program's own help, so they are never out of date.

local -a help=("${(@f)$($words[1] --help 2>/dev/null)}")
local -a controllers=(${(s:, :)${${(M)help:#Controllers: *}#Controllers: }})
local previous=$words[CURRENT-1]
[[ $PREFIX != -* ]] || previous=
case $previous in
status | plan | reconcile | run) compadd -a controllers ;;
--view) compadd overview resources checkout activity timeline fleet $controllers ;;
--context) compadd -- ${(f)"$(kubectl config get-contexts --output name 2>/dev/null)"} ;;
*)
    if [[ $PREFIX == -* ]]; then
        compadd -- ${(f)"$(print -l -- $help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')"}
    elif ((CURRENT == 2)); then
        compadd -- ${(f)"$(print -l -- $help | sed -nE 's/^  pilothouse ([a-z]+).*/\1/p')"}
    else
        _files
    fi
    ;;
esac
