package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.Optional;

/** Takes a Machine from its bootstrap data over its microVM to its Node, and removes those again. */
record MachineController(Api api, Workloads workloads) implements Controller {
    static final String FINALIZER = "machine.cluster.x-k8s.io";

    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        draft.label(Keys.CLUSTER_NAME, cluster.name());
        if (draft.object().tree().list("metadata", "ownerReferences").isEmpty()) {
            draft.ownedBy(cluster, OwnerRole.PLAIN);
        }
        draft.holdWith(FINALIZER);
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        CapiObject machine = draft.object();
        Optional<CapiObject> config = adopt(Kind.CONFIG, machine.bootstrapName(), machine);
        Optional<CapiObject> microvm = adopt(Kind.MICROVM_MACHINE, machine.infrastructureName(), machine);
        if (machine.isDeleting()) {
            delete(draft, cluster);
            return;
        }
        copyResults(draft, config, microvm);
        Guest guest = report(draft.condition("Deleting", false), cluster);
        if (microvm.isEmpty()) {
            api.store().get(Kind.MICROVM_MACHINE, machine, machine.infrastructureName());
        } else if (guest.problem().isPresent()) {
            throw new ReconcileException(guest.problem().get());
        }
    }

    private Optional<CapiObject> adopt(Kind kind, String name, CapiObject machine) {
        return api.store().find(kind, machine, name).map(part -> {
            Draft edit = api.edit(part);
            if (part.owner(Kind.MACHINE).isEmpty()) {
                edit.disown();
            }
            edit.ownedBy(machine, OwnerRole.CONTROLLER)
                    .label(Keys.CLUSTER_NAME, machine.clusterName())
                    .save();
            return edit.object();
        });
    }

    private static void copyResults(Draft draft, Optional<CapiObject> config, Optional<CapiObject> microvm) {
        config.filter(found -> found.isTrue(StatusField.DATA_SECRET_CREATED))
                .ifPresent(
                        found -> draft.set(MachineField.BOOTSTRAP_SECRET, found.string(StatusField.DATA_SECRET_NAME)));
        microvm.filter(found ->
                        found.isTrue(ProviderField.READY) && !found.providerId().isEmpty())
                .ifPresent(found -> draft.set(MachineField.PROVIDER_ID, found.providerId()));
        draft.saveSpec();
    }

    private void delete(Draft draft, CapiObject cluster) {
        Optional<ConditionValue> stage = new MachineDeletion(api, workloads, draft, cluster).advance();
        report(draft.condition("Deleting", stage.orElse(Parts.DELETION_COMPLETED)), cluster);
        if (stage.isEmpty()) {
            workloads.servers().removeNode(draft.object());
            draft.release(FINALIZER);
        }
    }

    private Guest report(Draft draft, CapiObject cluster) {
        CapiObject machine = draft.object();
        Optional<CapiObject> microvm = api.store().find(Kind.MICROVM_MACHINE, machine, machine.infrastructureName());
        Guest guest = workloads.guestOf(machine, cluster);
        WorkloadConnection connection = workloads.connectionTo(cluster);
        NodeConditions conditions = new NodeConditions(api, draft, cluster);
        if (connection.up()) {
            NodeState node = workloads.showNode(machine, guest, cluster);
            if (node.exists() && guest.runs()) {
                draft.set(StatusField.NODE_REF, api.layout().nodeReference(guest.nodeName()))
                        .set(StatusField.NODE_INFO, guest.nodeInfo());
            }
            conditions.report(node, microvm.map(CapiObject::isDeleting).orElse(true));
        } else {
            conditions.reportUnseen(connection);
        }
        new MachineStatus(api, draft, api.store().find(Kind.CONFIG, machine, machine.bootstrapName()), microvm)
                .report();
        return guest;
    }
}
