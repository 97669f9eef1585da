# Source this file for with_real_server, which needs the folder ../shared.

source .ci/lib/kube-binaries.sh

# with_real_server CAPI_RELEASE COMMAND...
# Runs a command while $kubeconfig leads to a kube-apiserver that has upstream's CRDs and a garbage collector.
with_real_server() (
  local release=$1 dir
  shift
  dir=$(mktemp -d)
  trap '../shared/tools/real-apiserver stop "$dir"; rm -rf "$dir"' EXIT
  ../shared/tools/real-apiserver start "$dir" --gc >/dev/null
  kubeconfig=$dir/kubeconfig
  kubectl --kubeconfig "$kubeconfig" create -f ../shared/reference/crds/capmvm-v0.10.1 -f "../shared/reference/crds/$release" >/dev/null
  kubectl --kubeconfig "$kubeconfig" wait --for condition=Established crd --all >/dev/null
  "$@"
)
