/**
 * Each script hands the words typed so far to `backstory complete`, so it never goes out of date.
 * With no answer, the shell completes file names. git's own completion finds the `git` functions.
 */
export const COMPLETION_SCRIPTS = {
  bash: `_backstory_from() {
  local value
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do COMPREPLY+=("$value"); done < <(
    backstory complete -- "\${COMP_WORDS[@]:$1:COMP_CWORD-$1+1}" 2>/dev/null
  )
}
_backstory() { _backstory_from 1; }
_git_backstory() { _backstory_from $((\${__git_cmd_idx:-1} + 1)); }
complete -o default -F _backstory backstory git-backstory`,

  zsh: `#compdef backstory git-backstory
_backstory() {
  local -a found
  found=(\${(f)"$(backstory complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then
    found=("\${(@)found/$'\\t'/:}")
    _describe backstory found
  else
    _files
  fi
}
_git-backstory() { _backstory "$@"; }
if [[ $funcstack[1] == _backstory ]]; then
  _backstory "$@"
else
  compdef _backstory backstory git-backstory
fi`,

  fish: `function __backstory_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -e words[1]
    backstory complete -- $words "$current" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end
complete -c backstory -f -a '(__backstory_complete)'
complete -c git-backstory -w backstory`,
};
