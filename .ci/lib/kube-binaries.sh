# Source this file to get etcd, kube-apiserver, kube-controller-manager, kubectl and grpcurl on the PATH and in
# KUBEBUILDER_ASSETS. Unless that variable is set already, they are installed once from conda-forge.

if [[ -z ${KUBEBUILDER_ASSETS:-} ]]; then
  kube_version=1.34.3
  kube_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/microvm-sdk/k8s-$kube_version
  for kube_program in etcd kube-apiserver kube-controller-manager kubectl grpcurl; do
    if [[ ! -x $kube_prefix/bin/$kube_program ]]; then
      if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or set KUBEBUILDER_ASSETS to a folder that holds $kube_program." >&2
        return 1
      fi
      micromamba create -y -q -p "$kube_prefix" -c conda-forge \
        "kubernetes-server=$kube_version" "kubernetes-client=$kube_version" etcd grpcurl >&2 || return 1
    fi
  done
  KUBEBUILDER_ASSETS=$kube_prefix/bin
fi
export KUBEBUILDER_ASSETS
export PATH=$KUBEBUILDER_ASSETS:$PATH
