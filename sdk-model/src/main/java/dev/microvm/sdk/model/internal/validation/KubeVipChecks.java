package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.List;

/** The rules for kube-vip, which answers on the endpoint while the control plane starts. */
final class KubeVipChecks {
    private static final List<Kind> CONTROL_PLANES = List.of(Kind.CONTROL_PLANE);

    static final List<Check> ALL = List.of(
            Check.of(
                    "kube-vip-missing",
                    "Something on the control plane answers on an endpoint that is an IP address.",
                    CONTROL_PLANES,
                    KubeVipChecks::missing),
            Check.of(
                    "kube-vip-address",
                    "kube-vip announces the cluster's endpoint.",
                    CONTROL_PLANES,
                    KubeVipChecks::address),
            Check.of(
                    "kube-vip-join",
                    "With kube-vip, joining ignores the preflight check for an empty manifests directory.",
                    CONTROL_PLANES,
                    KubeVipChecks::join),
            Check.of(
                    "kube-vip-admin-conf",
                    "From Kubernetes 1.29, kube-vip starts with `super-admin.conf`.",
                    CONTROL_PLANES,
                    KubeVipChecks::adminConf));

    private KubeVipChecks() {}

    private static String endpointOf(Subject controlPlane, Inventory objects) {
        return objects.clusterOf(controlPlane)
                .flatMap(cluster -> NetworkChecks.endpointHolder(cluster, objects))
                .map(holder -> NetworkChecks.hostOf(holder).string())
                .orElse("");
    }

    private static void missing(Subject controlPlane, Check.Scope scope) {
        String endpoint = endpointOf(controlPlane, scope.objects());
        if (NodeChecks.runsOnMicrovms(controlPlane)
                && IpAddress.parse(endpoint).isPresent()
                && !controlPlane.kubeadm().runsLoadBalancer()
                && !controlPlane
                        .at("metadata.annotations")
                        .child(Keys.EXTERNAL_LOAD_BALANCER)
                        .string()
                        .equals("true")) {
            scope.warning(
                    controlPlane,
                    controlPlane.kubeadm().spec(),
                    "nothing here answers on " + endpoint + "; add kube-vip as a static pod, or if a load balancer of"
                            + " your own has that address, the annotation " + Keys.EXTERNAL_LOAD_BALANCER
                            + ": \"true\"");
        }
    }

    private static void address(Subject controlPlane, Check.Scope scope) {
        String endpoint = endpointOf(controlPlane, scope.objects());
        for (KubeadmSpec.Announcement wrong : controlPlane.kubeadm().wrongAddresses(endpoint)) {
            scope.error(
                    controlPlane,
                    wrong.source(),
                    "kube-vip announces " + wrong.address() + ", but the cluster's endpoint is " + endpoint
                            + "; make them the same");
        }
    }

    private static void join(Subject controlPlane, Check.Scope scope) {
        if (controlPlane.kubeadm().kubeVipBlocksJoin()) {
            scope.warning(
                    controlPlane,
                    controlPlane.kubeadm().ignoredPreflightChecks(KubeadmField.Step.JOIN),
                    "kube-vip's manifest is there before kubeadm runs, so further control-plane nodes may fail to join;"
                            + " add " + KubeadmSpec.MANIFESTS_DIRECTORY_CHECK);
        }
    }

    private static void adminConf(Subject controlPlane, Check.Scope scope) {
        Field version = controlPlane.at(MachineField.VERSION);
        if (controlPlane.kubeadm().kubeVipCannotInitialize(version.string())) {
            scope.warning(
                    controlPlane,
                    version,
                    "from 1.29 admin.conf has no rights until kubeadm has used the endpoint, so kube-vip cannot bring up"
                            + " a new cluster; on the first node, mount /etc/kubernetes/super-admin.conf in its place");
        }
    }
}
