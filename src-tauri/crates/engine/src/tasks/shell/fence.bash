# Makes the fence in $__countersign_script stop at the first of its commands that fails.
# The file $__countersign_reached says which that was, by its first and last line.
# `set -e` alone would go on after `cd missing && make`, so each command also checks the one before it.

export -n __countersign_reached

__countersign_go_on() {
  local status=$?
  [[ $status == 0 || $- != *e* ]] || exit "$status"
  builtin echo "$1 $2" >|"$__countersign_reached"
  return "$status"
}

# As in `[ -d out ] && rm -r out`, where a false condition is no failure.
__countersign_is_conditional_chore() {
  local chore
  for chore in rm mkdir cp mv touch source . export kill; do
    [[ $1 == "["*"] && $chore "* && $1 != *"&&"*"&&"* ]] && return
  done
}

# As in `grep -q ERROR log && exit 1`, which could never pass otherwise.
__countersign_is_guard() {
  local exits='&& *(\{.*; *)?exit [1-9][0-9]*(; *\})?[[:space:]]*$'
  [[ $1 =~ $exits && $1 != *"&&"*"&&"* ]]
}

__countersign_add_checks() {
  local line lines command= check checked= first=1 last=0
  mapfile -t lines <<<"$__countersign_script"
  for line in "${lines[@]}"; do
    command+=$line$'\n'
    check="{ __countersign_go_on $first $((++last)) && :; } 77>/dev/null;"
    # Bash itself knows where a command ends: only whole ones make a function's body.
    if (eval "__countersign_whole() { :"$'\n'"$command}") 2>/dev/null; then
      checked+="$check $command"
      if __countersign_is_conditional_chore "$command" || __countersign_is_guard "$command"; then
        checked+=$':\n'
      fi
      command= first=$((last + 1))
    fi
  done
  __countersign_script=$checked${command:+"$check $command"}
}

__countersign_add_checks
set -e
