# Source this file and call `serve [OPTION...]` to run the fakes until the script ends.
# It sets KUBECONFIG, and `work` to a folder that is removed at the end.

serve() {
  work=$(mktemp -d)
  export KUBECONFIG=$work/kubeconfig
  examples/run serve --kubeconfig-out "$KUBECONFIG" "$@" >"$work/serve.log" 2>&1 &
  serve_pid=$!
  trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
  until [[ -f $KUBECONFIG ]]; do
    kill -0 "$serve_pid" 2>/dev/null || { cat "$work/serve.log" >&2; return 1; }
    sleep 0.1
  done
}
