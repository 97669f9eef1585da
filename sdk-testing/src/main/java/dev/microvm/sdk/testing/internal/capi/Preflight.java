package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.internal.controller.ObjectCache;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The checks that silently hold back new workers. */
final class Preflight {
    private static final String SKIP = "machineset.cluster.x-k8s.io/skip-preflight-checks";
    private static final int LONGEST_LAG = 3;

    private Preflight() {}

    /** Returns, in Cluster API's words, the first check that a MachineSet fails. */
    static Optional<String> failure(ObjectCache store, CapiObject cluster, CapiObject set) {
        String name = cluster.tree(ClusterField.CONTROL_PLANE_REF).string("name");
        if (name.isEmpty()) {
            return Optional.empty();
        }
        Optional<CapiObject> controlPlane = store.find(Kind.CONTROL_PLANE, cluster, name);
        Optional<KubernetesVersion> wanted =
                controlPlane.map(CapiObject::version).flatMap(KubernetesVersion::parse);
        Optional<KubernetesVersion> running =
                controlPlane.map(found -> found.string(StatusField.VERSION)).flatMap(KubernetesVersion::parse);
        String subject = "KubeadmControlPlane " + cluster.namespace() + "/" + name;
        Map<String, String> failed = new LinkedHashMap<>();
        if (wanted.isEmpty() || running.isEmpty()) {
            failed.put("ControlPlaneIsStable", subject + " is provisioning");
        } else if (wanted.get().compareTo(running.get()) > 0) {
            failed.put("ControlPlaneIsStable", subject + " is upgrading");
        }
        long ahead = wanted.flatMap(
                        version -> KubernetesVersion.parse(set.version()).map(own -> own.minorsAhead(version)))
                .orElse(0L);
        String versions = "MachineSet version (" + set.version() + ") and ControlPlane version ("
                + controlPlane.map(CapiObject::version).orElse("") + ") do not conform to ";
        if (ahead > 0 || ahead < -LONGEST_LAG) {
            failed.put("KubernetesVersionSkew", versions + "the kubernetes version skew policy");
        }
        if (ahead != 0) {
            failed.put("KubeadmVersionSkew", versions + "kubeadm version skew policy");
        }
        List<String> skipped = List.of(skipped(store, set).split("\\s*,\\s*", -1));
        return failed.entrySet().stream()
                .filter(check -> !skipped.contains("All") && !skipped.contains(check.getKey()))
                .map(check -> check.getValue() + " (\"" + check.getKey() + "\" preflight check failed)")
                .findFirst();
    }

    /** A MachineSet has its MachineDeployment's annotations as well as its own. */
    private static String skipped(ObjectCache store, CapiObject set) {
        return set.owner(Kind.DEPLOYMENT)
                .flatMap(name -> store.find(Kind.DEPLOYMENT, set, name))
                .filter(pool -> pool.hasAnnotation(SKIP))
                .orElse(set)
                .annotation(SKIP);
    }
}
