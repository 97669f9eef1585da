package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.testing.internal.controller.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells whether a machine is up to date with the spec of its control plane or pool. */
record Freshness(Api api) {
    /** Stands in for the real controller's field-by-field comparison of kubeadm specs. */
    static final String KUBEADM_SPEC_HASH = "simulation.microvm.dev/kubeadm-spec-hash";

    static String kubeadmSpecHash(CapiObject controlPlane) {
        return ContentHash.of(controlPlane.tree(KubeadmField.SPEC), 8);
    }

    /** Returns the parts of a pool's template, or of a Machine's, whose change replaces machines. */
    static List<String> revisionOf(CapiObject pool) {
        return List.of(pool.version(), pool.infrastructureName(), pool.bootstrapName(), pool.failureDomain());
    }

    boolean isUpToDate(CapiObject machine) {
        return differences(machine).isEmpty();
    }

    /** Returns, in Cluster API's words, each reason why a machine is outdated. */
    List<String> differences(CapiObject machine) {
        return owner(machine, Kind.CONTROL_PLANE)
                .map(controlPlane -> fromControlPlane(machine, controlPlane))
                .or(() -> owner(machine, Kind.MACHINE_SET)
                        .flatMap(set -> owner(set, Kind.DEPLOYMENT).map(pool -> fromPool(set, pool))))
                .orElse(List.of());
    }

    /** Tells whether a MachineSet is its MachineDeployment's present revision, or has no MachineDeployment. */
    boolean isCurrentSet(CapiObject set) {
        return owner(set, Kind.DEPLOYMENT)
                .map(pool -> revisionOf(pool).equals(revisionOf(set)) && !isDue(set, pool))
                .orElse(true);
    }

    private List<String> fromControlPlane(CapiObject machine, CapiObject controlPlane) {
        return describe(
                machine,
                controlPlane,
                isDue(machine, controlPlane),
                !machine.annotation(KUBEADM_SPEC_HASH).equals(kubeadmSpecHash(controlPlane)),
                api.store()
                        .find(Kind.MICROVM_MACHINE, machine, machine.infrastructureName())
                        .filter(found ->
                                !found.annotation(Keys.CLONED_FROM_NAME).equals(controlPlane.infrastructureName()))
                        .isPresent());
    }

    private List<String> fromPool(CapiObject set, CapiObject pool) {
        // As on a real cluster, rolloutAfter marks machines as outdated only after their pool has acted on it.
        boolean superseded =
                !set.annotation(DeploymentController.REVISION).equals(pool.annotation(DeploymentController.REVISION));
        List<String> found = describe(
                set,
                pool,
                superseded && isDue(set, pool),
                !set.bootstrapName().equals(pool.bootstrapName()),
                !set.infrastructureName().equals(pool.infrastructureName()));
        String host = set.failureDomain();
        String wanted = pool.failureDomain();
        if (!host.equals(wanted)) {
            found.add("Failure domain " + host + ", " + wanted + " required");
        }
        return found;
    }

    private static List<String> describe(
            CapiObject object, CapiObject owner, boolean due, boolean otherConfig, boolean otherMicrovm) {
        List<String> found = new ArrayList<>();
        if (due) {
            found.add(owner.kind() + " spec.rolloutAfter expired");
        }
        if (!object.version().equals(owner.version())) {
            found.add("Version " + object.version() + ", " + owner.version() + " required");
        }
        if (otherConfig) {
            found.add("KubeadmConfig is not up-to-date");
        }
        if (otherMicrovm) {
            found.add("MicrovmMachine is not up-to-date");
        }
        return found;
    }

    /** Tells whether an object was made before its owner's rollout time, and that time has come. */
    private boolean isDue(CapiObject object, CapiObject owner) {
        return owner.rolloutAfter()
                .filter(after ->
                        object.created().isBefore(after) && api.timers().hasCome(after, owner))
                .isPresent();
    }

    private Optional<CapiObject> owner(CapiObject object, Kind kind) {
        return object.owner(kind).flatMap(name -> api.store().find(kind, object, name));
    }
}
