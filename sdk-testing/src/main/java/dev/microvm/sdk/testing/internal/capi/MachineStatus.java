package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.List;
import java.util.Optional;

/** Writes the status of a Machine. */
record MachineStatus(Api api, Draft draft, Optional<CapiObject> config, Optional<CapiObject> microvm) {
    /** Returns the first older-form {@code Ready} among some machines that does not hold. */
    static Outcome readinessOfAll(List<CapiObject> machines) {
        for (CapiObject machine : machines) {
            Outcome ready = Outcome.readinessOf(Optional.of(machine), Outcome.waiting("WaitingForInfrastructure"));
            if (!ready.holds()) {
                return ready;
            }
        }
        return Outcome.FINE;
    }

    void report(Guest guest, NodeState node) {
        CapiObject machine = draft.object();
        boolean hasData =
                !machine.machineSpec().string("bootstrap", "dataSecretName").isEmpty();
        boolean provisioned = machine.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED)
                || microvm.filter(found -> found.tree().isTrue("status", "ready")
                                && found.providerId().equals(machine.providerId()))
                        .isPresent();
        if (hasData) {
            draft.status(StatusField.BOOTSTRAP_DATA_CREATED, true);
        }
        if (provisioned) {
            draft.status(StatusField.INFRASTRUCTURE_PROVISIONED, true);
        }
        if (node != NodeState.ABSENT) {
            draft.status("nodeRef", api.layout().nodeReference(machine.infrastructureName()))
                    .status("nodeInfo", guest.nodeInfo());
        }
        copyFailure(provisioned);
        String phase = phase(draft.object(), hasData, provisioned);
        if (!phase.equals(machine.phase())) {
            draft.status("phase", phase).status("lastUpdated", api.now().toString());
        }
        conditions(hasData, node);
        draft.observed();
    }

    private void copyFailure(boolean provisioned) {
        Tree status = microvm.map(found -> found.tree().tree("status")).orElse(Tree.EMPTY);
        if (microvm.isEmpty() && provisioned && !draft.object().isDeleting()) {
            status = Tree.of(
                    "failureReason", "InvalidConfiguration",
                    "failureMessage", "Machine infrastructure resource has been deleted after being ready");
        }
        if (!status.string("failureReason").isEmpty()) {
            draft.status(StatusField.FAILURE_REASON, status.string("failureReason"));
        }
        if (!status.string("failureMessage").isEmpty()) {
            draft.status(StatusField.FAILURE_MESSAGE, status.string("failureMessage"));
        }
    }

    private String phase(CapiObject machine, boolean hasData, boolean provisioned) {
        if (machine.isDeleting()) {
            return "Deleting";
        }
        boolean failed =
                !(machine.string(StatusField.FAILURE_REASON) + machine.string(StatusField.FAILURE_MESSAGE)).isEmpty();
        if (failed && api.layout() == Layout.V1BETA1) {
            return "Failed";
        }
        if (!machine.nodeName().isEmpty()) {
            return "Running";
        }
        if (provisioned) {
            return "Provisioned";
        }
        return hasData ? "Provisioning" : "Pending";
    }

    private void conditions(boolean hasData, NodeState node) {
        CapiObject machine = draft.object();
        Outcome bootstrap = Outcome.readinessOf(config, Outcome.waiting("WaitingForDataSecret"))
                .unless(hasData);
        Outcome infrastructure = Outcome.readinessOf(microvm, Outcome.waiting("WaitingForInfrastructure"));
        Outcome healthy = switch (node) {
            case READY -> Outcome.FINE;
            case NOT_READY ->
                Outcome.warning(
                        "NodeConditionsFailed",
                        "* Node.Ready: container runtime network not ready: NetworkReady=false"
                                + " reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized");
            case ABSENT -> {
                if (!machine.nodeName().isEmpty()) {
                    yield Outcome.warning("NodeConditionsFailed", "* Node.Ready: Kubelet stopped posting node status.");
                }
                yield machine.providerId().isEmpty()
                        ? Outcome.waiting("WaitingForNodeRef")
                        : Outcome.warning(
                                "NodeProvisioning",
                                "Waiting for a Node with spec.providerID " + machine.providerId() + " to exist");
            }
        };
        boolean ready = bootstrap.and(infrastructure).and(healthy).holds() && !machine.isDeleting();
        draft.legacyCondition("Ready", bootstrap.and(infrastructure))
                .legacyCondition("BootstrapReady", bootstrap)
                .legacyCondition("InfrastructureReady", infrastructure)
                .legacyCondition("NodeHealthy", healthy)
                .condition("Available", ready)
                .condition("Ready", ready)
                .condition("UpToDate", new Freshness(api).isUpToDate(machine))
                .condition("BootstrapConfigReady", bootstrap)
                .condition("InfrastructureReady", infrastructure);
        for (String aspect : List.of("Healthy", "Ready")) {
            String failing = machine.nodeName().isEmpty() ? "NodeDoesNotExist" : "NodeNot" + aspect;
            draft.condition(
                    "Node" + aspect, healthy.holds(), healthy.holds() ? "Node" + aspect : failing, healthy.message());
        }
        if (machine.isControlPlaneMachine()) {
            boolean running = node != NodeState.ABSENT;
            draft.condition("APIServerPodHealthy", running, running ? "Running" : "DoesNotExist", "")
                    .condition("EtcdMemberHealthy", running, running ? "Healthy" : "NotHealthy", "");
        }
        if (!machine.isDeleting()) {
            draft.condition("Deleting", false);
        }
    }
}
