package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Ownership;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.Optional;

/** Takes a Machine from its bootstrap data over its microVM to its Node, and removes those again. */
record MachineController(Api api, Workloads workloads) implements Controller {
    static final String FINALIZER = "machine.cluster.x-k8s.io";
    static final String PRE_TERMINATE_HOOK = "pre-terminate.delete.hook.machine.cluster.x-k8s.io";
    private static final String PRE_DRAIN_HOOK = "pre-drain.delete.hook.machine.cluster.x-k8s.io";

    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        draft.label(Keys.CLUSTER_NAME, cluster.name());
        if (draft.object().tree().list("metadata", "ownerReferences").isEmpty()) {
            draft.ownedBy(cluster, Ownership.PLAIN);
        }
        draft.holdWith(FINALIZER);
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        CapiObject machine = draft.object();
        Optional<CapiObject> config = adopt(Kind.CONFIG, machine.bootstrapName(), machine);
        Optional<CapiObject> microvm = adopt(Kind.MICROVM_MACHINE, machine.infrastructureName(), machine);
        if (!machine.isDeleting()) {
            copyResults(draft, config, microvm);
        }
        Guest guest = workloads.guestOf(draft.object(), cluster);
        new MachineStatus(api, draft, config, microvm).report(guest, workloads.nodeOf(guest, cluster));
        if (machine.isDeleting()) {
            delete(draft, config, microvm);
        } else if (microvm.isEmpty()) {
            api.store().get(Kind.MICROVM_MACHINE, machine, machine.infrastructureName());
        } else if (guest.problem().isPresent()) {
            throw new ReconcileException(guest.problem().get());
        }
    }

    private Optional<CapiObject> adopt(Kind kind, String name, CapiObject machine) {
        return api.store().find(kind, machine, name).map(part -> {
            Draft edit = api.edit(part);
            if (part.owner(Kind.MACHINE).isEmpty()) {
                edit.remove("metadata", "ownerReferences");
            }
            edit.ownedBy(machine, Ownership.CONTROLLER)
                    .label(Keys.CLUSTER_NAME, machine.clusterName())
                    .save();
            return edit.object();
        });
    }

    private static void copyResults(Draft draft, Optional<CapiObject> config, Optional<CapiObject> microvm) {
        config.filter(found -> found.isTrue(StatusField.DATA_SECRET_CREATED))
                .ifPresent(found -> draft.set(
                        found.tree().string("status", "dataSecretName"), "spec", "bootstrap", "dataSecretName"));
        microvm.filter(found -> found.tree().isTrue("status", "ready")
                        && !found.providerId().isEmpty())
                .ifPresent(found -> draft.set(found.providerId(), "spec", "providerID"));
        draft.saveSpec();
    }

    private void delete(Draft draft, Optional<CapiObject> config, Optional<CapiObject> microvm) {
        String reason;
        if (hasHook(draft.object(), PRE_DRAIN_HOOK)) {
            reason = "WaitingForPreDrainHook";
        } else if (hasHook(draft.object(), PRE_TERMINATE_HOOK)) {
            reason = "WaitingForPreTerminateHook";
        } else if (!isGoneAfterDelete(microvm)) {
            reason = "WaitingForInfrastructureDeletion";
        } else if (!isGoneAfterDelete(config)) {
            reason = "WaitingForBootstrapDeletion";
        } else {
            draft.condition("Deleting", true, "DeletionCompleted", "").release(FINALIZER);
            return;
        }
        draft.condition("Deleting", true, reason, "");
    }

    private boolean isGoneAfterDelete(Optional<CapiObject> part) {
        part.ifPresent(api::delete);
        return part.flatMap(found -> api.store().find(Key.of(found))).isEmpty();
    }

    private static boolean hasHook(CapiObject machine, String prefix) {
        return machine.tree().tree("metadata", "annotations").keySet().stream().anyMatch(key -> key.startsWith(prefix));
    }
}
