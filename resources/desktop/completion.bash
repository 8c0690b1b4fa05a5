# shellcheck shell=bash
# The words come from the program's own help, so they are never out of date.

_pilothouse() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help controllers words
    help=$("${COMP_WORDS[0]}" --help 2>/dev/null)
    controllers=$(sed -n '/^Controllers: /{s///;s/,//g;p}' <<<"$help")
    [[ $current != -* ]] || previous=
    case $previous in
    status | plan | reconcile | run) words=$controllers ;;
    --view) words="overview resources checkout activity timeline fleet $controllers" ;;
    --context)
        # Read line by line, since compgen would expand what a name holds.
        COMPREPLY=()
        while IFS= read -r words; do
            [[ $words != "$current"* ]] || COMPREPLY+=("$(printf %q "$words")")
        done < <(kubectl config get-contexts --output name 2>/dev/null)
        return
        ;;
    *)
        if [[ $current == -* ]]; then
            words=$(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")
        elif ((COMP_CWORD == 1)); then
            words=$(sed -nE 's/^  pilothouse ([a-z]+).*/\1/p' <<<"$help")
        fi
        ;;
    esac
    read -ra COMPREPLY <<<"$(compgen -W "${words:-}" -- "$current" | tr '\n' ' ')"
}

complete -o default -F _pilothouse pilothouse
