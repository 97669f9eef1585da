package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.meta.Timestamps;
import dev.microvm.sdk.model.internal.tree.ContentHash;
import dev.microvm.sdk.testing.internal.controller.Api;
import java.util.List;
import java.util.Optional;

/** Tells whether a machine is still what its control plane or pool would make today. */
record Freshness(Api api) {
    /** Stands in for the real controller's field-by-field comparison of kubeadm specs. */
    static final String KUBEADM_SPEC_HASH = "simulation.microvm.dev/kubeadm-spec-hash";

    static String kubeadmSpecHash(CapiObject controlPlane) {
        return ContentHash.of(controlPlane.tree().at("spec", "kubeadmConfigSpec"), 8);
    }

    /** Returns the parts of a pool's template, or of a Machine's, whose change replaces machines. */
    static List<String> revisionOf(CapiObject pool) {
        return List.of(
                pool.version(),
                pool.infrastructureName(),
                pool.bootstrapName(),
                pool.machineSpec().string("failureDomain"));
    }

    boolean isUpToDate(CapiObject machine) {
        Optional<CapiObject> controlPlane = owner(machine, Kind.CONTROL_PLANE);
        if (controlPlane.isPresent()) {
            return matchesControlPlane(machine, controlPlane.get());
        }
        return owner(machine, Kind.MACHINE_SET).map(this::isCurrentSet).orElse(true);
    }

    /** Tells whether a MachineSet is its MachineDeployment's present revision, or has no MachineDeployment. */
    boolean isCurrentSet(CapiObject set) {
        return owner(set, Kind.DEPLOYMENT)
                .map(pool -> revisionOf(pool).equals(revisionOf(set)) && !isDue(set, pool))
                .orElse(true);
    }

    private boolean matchesControlPlane(CapiObject machine, CapiObject controlPlane) {
        return machine.version().equals(controlPlane.version())
                && api.store()
                        .find(Kind.MICROVM_MACHINE, machine, machine.infrastructureName())
                        .map(found -> found.annotation(Keys.CLONED_FROM_NAME).equals(controlPlane.infrastructureName()))
                        .orElse(true)
                && machine.annotation(KUBEADM_SPEC_HASH).equals(kubeadmSpecHash(controlPlane))
                && !isDue(machine, controlPlane);
    }

    /** Tells whether an object was made before its owner's rollout time, and that time has come. */
    private boolean isDue(CapiObject object, CapiObject owner) {
        return Timestamps.parse(
                        api.layout().rolloutAfter(Field.root(owner.tree())).string())
                .filter(after -> !after.isAfter(api.now()) && object.created().isBefore(after))
                .isPresent();
    }

    private Optional<CapiObject> owner(CapiObject object, Kind kind) {
        return object.owner(kind).flatMap(name -> api.store().find(kind, object, name));
    }
}
