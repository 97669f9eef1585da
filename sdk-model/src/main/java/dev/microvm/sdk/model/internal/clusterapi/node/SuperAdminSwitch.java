package dev.microvm.sdk.model.internal.clusterapi.node;

/**
 * The commands that change the kubeconfig in kube-vip's manifest on the node that runs {@code kubeadm init}.
 *
 * <p>From Kubernetes 1.29, admin.conf has no permissions until kubeadm has reached the endpoint, and kube-vip cannot
 * hold the endpoint without them. Existing control planes contain these strings, so a change replaces machines.
 */
public final class SuperAdminSwitch {
    public static final String MANIFEST = "/etc/kubernetes/manifests/kube-vip.yaml";
    public static final String ADMIN = "/etc/kubernetes/admin.conf";
    private static final String SUPER_ADMIN = "/etc/kubernetes/super-admin.conf";

    /** Runs before kubeadm. */
    public static final String ON = onFirstNode(ADMIN, SUPER_ADMIN);

    /** Runs after kubeadm, and makes the kubelet replace kube-vip's Pod. */
    public static final String OFF = onFirstNode(SUPER_ADMIN, ADMIN);

    private SuperAdminSwitch() {}

    /** Returns a command for the {@code kubeadm init} node only. No other has kubeadm.yaml or super-admin.conf. */
    private static String onFirstNode(String from, String to) {
        return "if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i 's#path: " + from + "#path: " + to + "#' " + MANIFEST
                + "; fi";
    }
}
