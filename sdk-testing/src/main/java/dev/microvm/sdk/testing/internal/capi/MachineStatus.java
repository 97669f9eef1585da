package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the status of a Machine, once it has its conditions about its Node and its deletion. */
record MachineStatus(Api api, Draft draft, Optional<CapiObject> config, Optional<CapiObject> microvm) {
    void report() {
        CapiObject machine = draft.object();
        boolean hasData = !machine.string(MachineField.BOOTSTRAP_SECRET).isEmpty();
        boolean provisioned = machine.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED)
                || microvm.filter(found -> found.isTrue(ProviderField.READY)
                                && found.providerId().equals(machine.providerId()))
                        .isPresent();
        if (hasData) {
            draft.set(StatusField.BOOTSTRAP_DATA_CREATED, true);
        }
        if (provisioned) {
            draft.set(StatusField.INFRASTRUCTURE_PROVISIONED, true);
        }
        copyFailure(provisioned);
        String phase = phase(draft.object(), hasData, provisioned);
        if (!phase.equals(machine.phase())) {
            draft.set(StatusField.PHASE, phase)
                    .set(StatusField.LAST_UPDATED, api.now().toString());
        }
        conditions(hasData, provisioned);
        legacyConditions(hasData);
        draft.observed();
    }

    private void copyFailure(boolean provisioned) {
        if (microvm.isEmpty() && provisioned && !draft.object().isDeleting()) {
            draft.set(StatusField.FAILURE_REASON, "InvalidConfiguration")
                    .set(
                            StatusField.FAILURE_MESSAGE,
                            "Machine infrastructure resource has been deleted after being ready");
        }
        for (ApiField field : List.of(StatusField.FAILURE_REASON, StatusField.FAILURE_MESSAGE)) {
            microvm.map(found -> found.string(field))
                    .filter(text -> !text.isEmpty())
                    .ifPresent(text -> draft.set(field, text));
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

    private void conditions(boolean hasData, boolean provisioned) {
        CapiObject machine = draft.object();
        draft.condition("BootstrapConfigReady", bootstrapReady(hasData))
                .condition(
                        "InfrastructureReady",
                        Parts.readiness(api.layout(), Kind.MICROVM_MACHINE, microvm, provisioned));
        ConditionValue ready = ConditionSummaries.of("Ready", partsOfReady());
        draft.condition("Ready", ready)
                .condition(
                        "Available",
                        ready.holds() ? ConditionValue.isTrue("Available") : ConditionValue.isFalse("NotReady", ""));
        if (machine.owner(Kind.CONTROL_PLANE)
                .or(() -> machine.owner(Kind.MACHINE_SET))
                .isPresent()) {
            List<String> differences = new Freshness(api).differences(machine);
            draft.condition(
                    "UpToDate",
                    differences.isEmpty()
                            ? ConditionValue.isTrue("UpToDate")
                            : ConditionValue.isFalse("NotUpToDate", "* " + String.join("\n* ", differences)));
        }
        if (api.layout() == Layout.V1BETA2) {
            draft.condition("Updating", false);
        }
    }

    private ConditionValue bootstrapReady(boolean hasData) {
        return draft.object().bootstrapName().isEmpty()
                ? ConditionValue.isTrue("DataSecretProvided")
                : Parts.readiness(api.layout(), Kind.CONFIG, config, hasData);
    }

    private Map<String, ConditionValue> partsOfReady() {
        CapiObject machine = draft.object();
        Map<String, ConditionValue> parts = new LinkedHashMap<>();
        if (machine.isDeleting()) {
            String stage = machine.condition("Deleting").string("reason");
            parts.put("Deleting", ConditionValue.isFalse("Deleting", "Machine deletion in progress, stage: " + stage));
        }
        parts.putAll(ConditionSummaries.parts(machine, "BootstrapConfigReady", "InfrastructureReady", "NodeHealthy"));
        if (machine.isDeleting()) {
            // Missing parts are expected on a Machine that is being deleted, so they are not reported.
            parts.values()
                    .removeIf(part ->
                            part.reason().endsWith("Deleted") || part.reason().endsWith("DoesNotExist"));
        }
        for (String type : List.of(
                HealthCheckController.SUCCEEDED,
                NodeConditions.KUBEADM_MARKS,
                NodeConditions.API_SERVER_POD,
                NodeConditions.ETCD_MEMBER)) {
            String label = type.equals(NodeConditions.API_SERVER_POD) ? NodeConditions.PODS_LABEL : type;
            ConditionValue.of(machine, type).ifPresent(part -> parts.put(label, part));
        }
        return parts;
    }

    private void legacyConditions(boolean hasData) {
        CapiObject machine = draft.object();
        Outcome deleted = Outcome.waiting("Deleted");
        Outcome bootstrap = machine.isDeleting()
                        && config.isEmpty()
                        && !machine.bootstrapName().isEmpty()
                ? deleted
                : legacyBootstrap().unless(hasData);
        Outcome infrastructure = machine.isDeleting() && microvm.isEmpty()
                ? deleted
                : Outcome.readinessOf(microvm, Outcome.waiting("WaitingForInfrastructure"));
        draft.legacyCondition("BootstrapReady", bootstrap).legacyCondition("InfrastructureReady", infrastructure);
        Outcome ready = Outcome.gravestOf(
                draft.object(),
                "InfrastructureReady",
                "BootstrapReady",
                HealthCheckController.SUCCEEDED,
                Remediation.TYPE,
                "DrainingSucceeded");
        boolean countsSteps = !machine.isDeleting()
                && machine.providerId().isEmpty()
                && machine.legacyCondition(HealthCheckController.SUCCEEDED).isEmpty();
        long done = Stream.of(bootstrap, infrastructure).filter(Outcome::holds).count();
        draft.legacyCondition("Ready", countsSteps ? ready.withMessage(done + " of 2 completed") : ready);
    }

    /** Returns the legacy bootstrap condition, which mirrors the config's {@code Ready} in either form. */
    private Outcome legacyBootstrap() {
        Outcome unreported = Outcome.waiting("WaitingForDataSecret");
        if (api.layout() == Layout.V1BETA1) {
            return Outcome.readinessOf(config, unreported);
        }
        return config.flatMap(found -> ConditionValue.of(found, "Ready"))
                .map(ready -> new Outcome(ready.status(), "", ready.reason(), ready.message()))
                .orElse(unreported);
    }
}
