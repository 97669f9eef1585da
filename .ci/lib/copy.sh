# Source this file for fresh_copy.

# Copies the files that git tracks or would track into a temporary folder, and changes to it.
fresh_copy() {
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$copy"
  cd "$copy"
}
