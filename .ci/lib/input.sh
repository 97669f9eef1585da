# Source this file for require_input.

# require_input PATH
# Ends a check whose input is not there. With CI=true that is a failure, and elsewhere the check says that it was skipped.
require_input() {
  [ -e "$1" ] && return
  if [ "${CI:-}" = true ]; then
    echo "$1 is not there" >&2
    exit 1
  fi
  echo "skipped: $1 is not there"
  exit 0
}
