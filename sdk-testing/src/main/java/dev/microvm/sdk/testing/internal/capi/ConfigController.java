package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.SecretData;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.model.internal.yaml.Yaml;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a KubeadmConfig into a bootstrap Secret, once there is something for its machine to join. */
record ConfigController(Api api) implements Controller {
    @Override
    public void reconcile(Draft draft) {
        CapiObject config = draft.object();
        Optional<CapiObject> machine =
                config.owner(Kind.MACHINE).flatMap(name -> api.store().find(Kind.MACHINE, config, name));
        Optional<CapiObject> cluster = machine.flatMap(found -> api.store().find(Key.clusterOf(found)));
        if (machine.isEmpty() || cluster.isEmpty() || config.isDeleting() || Pauses.holds(draft, cluster.get())) {
            return;
        }
        Outcome outcome =
                config.isTrue(StatusField.DATA_SECRET_CREATED) ? Outcome.FINE : readiness(machine.get(), cluster.get());
        try {
            if (outcome.holds() && !config.isTrue(StatusField.DATA_SECRET_CREATED)) {
                outcome = Outcome.warning("DataSecretGenerationFailed", "");
                ClusterSecrets.ensure(
                        api, config, config.name(), () -> Map.of("value", userData(config), "format", "cloud-config"));
                draft.status(StatusField.DATA_SECRET_CREATED, true).status("dataSecretName", config.name());
                outcome = Outcome.FINE;
            }
        } finally {
            draft.legacyCondition("Ready", outcome)
                    .legacyCondition("DataSecretAvailable", outcome)
                    .condition("Ready", outcome.holds())
                    .condition(
                            "DataSecretAvailable", outcome.holds(), outcome.holds() ? "Available" : "NotAvailable", "");
        }
        draft.observed();
    }

    private static Outcome readiness(CapiObject machine, CapiObject cluster) {
        return Outcome.waiting("WaitingForClusterInfrastructure")
                .unless(cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED))
                .and(Outcome.waiting("WaitingForControlPlaneAvailable")
                        .unless(machine.isControlPlaneMachine() || cluster.holds("ControlPlaneInitialized")));
    }

    /** Has the config's own files and commands, but no kubeadm run, certificates or join token. */
    private String userData(CapiObject config) {
        Tree spec = config.tree().tree("spec");
        List<Tree> files =
                spec.trees("files").stream().map(file -> resolved(file, config)).toList();
        List<String> commands = new ArrayList<>(spec.strings("preKubeadmCommands"));
        commands.addAll(spec.strings("postKubeadmCommands"));
        return "## template: jinja\n#cloud-config\n" + Yaml.write(Tree.of("write_files", files, "runcmd", commands));
    }

    private Tree resolved(Tree file, CapiObject config) {
        Tree source = file.tree("contentFrom", "secret");
        if (source.isEmpty()) {
            return file;
        }
        String content = SecretData.read(
                        api.store()
                                .get(Kind.SECRET, config, source.string("name"))
                                .tree(),
                        source.string("key"))
                .orElseThrow(() -> new ReconcileException(
                        "Secret \"" + source.string("name") + "\" has no key \"" + source.string("key") + "\""));
        return file.without("contentFrom").with("content", content);
    }
}
