# shellcheck shell=bash
# Completes ocellus and ocellus-cli. The words come from the programs, so they are never out of date.

# Prints the operation whose settings the cursor is among, if any.
_ocellus_step() {
    local i step=
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        --step) step=${COMP_WORDS[i + 1]} ;;
        --?*) step= ;;
        esac
    done
    echo "$step"
}

_ocellus_words() {
    local program=$1 word=$2 before=$3 cli=${1%-cli}-cli command=() step
    [[ $program != *-cli ]] || ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" submit "*"-- "* ]] || command=(run)
    step=$(_ocellus_step)

    if [[ $word == -* ]]; then
        "$program" "${command[@]}" --help | sed -n 's/^  \(-h,\)\?\(--[a-z-]*\).*/\2/p'
    elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
        "$program" --help | sed -n '/^Subcommands/,$s/^  \([a-z]*\) .*/\1/p'
    elif [[ $before == --step || $before == ops ]]; then
        "$cli" ops | sed -n 's/^\([a-z][a-z0-9-]*\) (.*/\1/p'
    elif [[ $before == --device ]]; then
        echo auto gpu cpu all
    elif [[ -n $step && $before != = && ${COMP_WORDS[COMP_CWORD]} != = ]]; then
        "$cli" ops "$step" | sed -n 's/^    \([a-z][a-z0-9-]*\) .*/\1=/p'
    fi 2>/dev/null
}

# With no word to offer, bash offers files.
_ocellus() {
    mapfile -t COMPREPLY < <(compgen -W "$(_ocellus_words "$@")" -- "$2")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _ocellus ocellus ocellus-cli
