# Makes the fence in $__countersign_script stop at the first of its commands that fails.
# `set -e` alone would go on after `cd missing && make`, so each command also checks the one before it.

__countersign_go_on() {
  local status=$?
  [[ $status == 0 || $- != *e* ]] || exit "$status"
  return "$status"
}

# As in `[ -d out ] && rm -r out`, where a false condition is no failure.
__countersign_is_conditional_chore() {
  local chore
  for chore in rm mkdir cp mv touch source . export kill; do
    [[ $1 == "["*"] && $chore "* && $1 != *"&&"*"&&"* ]] && return
  done
}

__countersign_add_checks() {
  local line lines command= checked= check='{ __countersign_go_on && :; } 77>/dev/null;'
  mapfile -t lines <<<"$__countersign_script"
  for line in "${lines[@]}"; do
    command+=$line$'\n'
    # Bash itself knows where a command ends: only whole ones make a function's body.
    if (eval "__countersign_whole() { :"$'\n'"$command}") 2>/dev/null; then
      checked+="$check $command"
      __countersign_is_conditional_chore "$command" && checked+=$':\n'
      command=
    fi
  done
  __countersign_script=$checked${command:+"$check $command"}
}

__countersign_add_checks
set -e
