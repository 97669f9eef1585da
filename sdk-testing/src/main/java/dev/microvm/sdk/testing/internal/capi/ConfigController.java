package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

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
        if (config.isTrue(StatusField.DATA_SECRET_CREATED)) {
            reportCertificates(draft);
            report(draft, Outcome.FINE, "");
        } else if (!cluster.get().isTrue(StatusField.INFRASTRUCTURE_PROVISIONED)) {
            report(
                    draft,
                    Outcome.waiting("WaitingForClusterInfrastructure"),
                    "Waiting for Cluster status.infrastructureReady to be true");
        } else if (!machine.get().isControlPlaneMachine() && !cluster.get().holds("ControlPlaneInitialized")) {
            report(
                    draft,
                    Outcome.waiting("WaitingForControlPlaneAvailable"),
                    "Waiting for Cluster control plane to be initialized");
        } else {
            reportCertificates(draft);
            String userData = userData(draft);
            ClusterSecrets.ensure(
                    api, config, config.name(), () -> Map.of("value", userData, "format", "cloud-config"));
            draft.set(StatusField.DATA_SECRET_CREATED, true).set(StatusField.DATA_SECRET_NAME, config.name());
            report(draft, Outcome.FINE, "");
        }
        draft.observed();
    }

    private static void reportCertificates(Draft draft) {
        draft.condition("CertificatesAvailable", ConditionValue.isTrue("Available"))
                .legacyCondition("CertificatesAvailable", Outcome.FINE);
    }

    private static void report(Draft draft, Outcome outcome, String message) {
        draft.legacyCondition("Ready", outcome)
                .legacyCondition("DataSecretAvailable", outcome)
                .condition(
                        "DataSecretAvailable",
                        ConditionValue.whether(outcome.holds(), "Available").withMessage(message));
        draft.condition(
                "Ready",
                ConditionSummaries.of(
                        "Ready",
                        ConditionSummaries.parts(draft.object(), "DataSecretAvailable", "CertificatesAvailable")));
    }

    /** Has the config's own files and commands, but no kubeadm run, certificates or join token. */
    private String userData(Draft draft) {
        CapiObject config = draft.object();
        List<Tree> files = config.trees(KubeadmField.FILES).stream()
                .map(file -> resolved(file, draft))
                .toList();
        for (Tree user : config.trees(KubeadmField.USERS)) {
            Tree source = user.tree(KubeadmField.USER_SECRET.path(api.layout()));
            if (!source.isEmpty()) {
                read(source, draft, "passwd", error -> "Failed to read password from secrets for spec.users");
            }
        }
        List<String> commands = new ArrayList<>(config.strings(KubeadmField.PRE_COMMANDS));
        commands.addAll(config.strings(KubeadmField.POST_COMMANDS));
        return "## template: jinja\n#cloud-config\n" + Yaml.write(Tree.of("write_files", files, "runcmd", commands));
    }

    private Tree resolved(Tree file, Draft draft) {
        Tree source = file.tree(KubeadmField.FILE_SECRET.path(api.layout()));
        if (source.isEmpty()) {
            return file;
        }
        String content = read(
                source,
                draft,
                "file",
                error -> api.layout() == Layout.V1BETA1
                        ? "Failed to read content from secrets for spec.files"
                        : "Failed to prepare spec.files: " + error);
        return file.without("contentFrom").with("content", content);
    }

    /** Returns the value that a reference names. If there is none, it says so on the config and fails the pass. */
    private String read(Tree source, Draft draft, String use, UnaryOperator<String> message) {
        String name = source.string("name");
        String key = source.string("key");
        Optional<CapiObject> secret = api.store().find(Kind.SECRET, draft.object(), name);
        Optional<String> value = secret.flatMap(found -> SecretData.read(found.tree(), key));
        if (value.isPresent()) {
            return value.get();
        }
        String cause = secret.isPresent()
                ? "secret references non-existent secret key: \"" + key + "\""
                : "secret not found: " + draft.object().namespace() + "/" + name + ": secrets \"" + name
                        + "\" not found";
        String error = "failed to resolve " + use + " source: " + cause;
        report(draft, Outcome.warning("DataSecretGenerationFailed", error), message.apply(error));
        throw new ReconcileException(
                "Secret \"" + name + "\" " + (secret.isPresent() ? "has no key \"" + key + "\"" : "not found"));
    }
}
