package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.node.Cni;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetField;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a ClusterResourceSet to the reachable clusters that it selects. Only a CNI changes how the cluster behaves. */
record ResourceSetController(Api api, Workloads workloads) implements Controller {
    private static final String FINALIZER = "addons.cluster.x-k8s.io";
    private static final String APPLIED = "ResourcesApplied";

    @Override
    public void reconcile(Draft draft) {
        draft.holdWith(FINALIZER);
        CapiObject set = draft.object();
        draft.condition("Paused", set.isPaused());
        if (set.isPaused()) {
            return;
        }
        if (set.isDeleting()) {
            draft.release(FINALIZER);
            return;
        }
        List<CapiObject> clusters = Selection.of(
                        set.tree(ResourceSetField.CLUSTER_SELECTOR),
                        api.store().inNamespace(Kind.CLUSTER, set.namespace()))
                .stream()
                .filter(cluster -> !cluster.isDeleting())
                .toList();
        if (clusters.isEmpty()) {
            draft.observed();
            return;
        }
        List<String> missing = new ArrayList<>();
        List<CapiObject> sources = new ArrayList<>();
        for (Tree reference : set.trees(ResourceSetField.RESOURCES)) {
            Kind kind = reference.string("kind").equals(Kind.SECRET.kind()) ? Kind.SECRET : Kind.CONFIG_MAP;
            api.store()
                    .find(kind, set, reference.string("name"))
                    .ifPresentOrElse(
                            source -> sources.add(adopt(draft, source)),
                            () -> missing.add(kind.kind() + " \"" + reference.string("name") + "\" not found"));
        }
        List<CapiObject> reachable =
                clusters.stream().filter(workloads::isReachable).toList();
        List<String> errors = new ArrayList<>();
        reachable.forEach(
                cluster -> sources.forEach(source -> apply(set, source, cluster).ifPresent(errors::add)));
        if (!errors.isEmpty()) {
            report(
                    draft,
                    ConditionValue.isFalse("NotApplied", "Failed to apply ClusterResourceSet resources to Cluster"),
                    Outcome.warning("ApplyFailed", errors.get(0)));
            throw new ReconcileException(errors.get(0));
        }
        if (reachable.size() < clusters.size()) {
            report(
                    draft,
                    ConditionValue.isFalse("InternalError", "Please check controller logs for errors"),
                    Outcome.error("RemoteClusterClientFailed", WorkloadConnection.CLIENT_ERROR));
            return;
        }
        // Cluster API skips a source that does not exist, and then reports success.
        report(draft.observed(), ConditionValue.isTrue("Applied"), Outcome.FINE);
        if (!missing.isEmpty()) {
            throw new ReconcileException(missing.get(0));
        }
    }

    private static void report(Draft draft, ConditionValue condition, Outcome legacy) {
        draft.condition(APPLIED, condition).legacyCondition(APPLIED, legacy);
    }

    /** Makes the set an owner of a source. A Secret of the wrong type keeps the whole set from being applied. */
    private CapiObject adopt(Draft draft, CapiObject source) {
        if (source.is(Kind.SECRET) && !source.tree().string("type").equals(Keys.RESOURCE_SET_SECRET_TYPE)) {
            report(
                    draft,
                    ConditionValue.isFalse(
                            "WrongSecretType", "Secret type of resource " + source.name() + " is not supported"),
                    Outcome.warning("WrongSecretType", "unsupported secret type"));
            throw new ReconcileException(
                    "Secret \"" + source.name() + "\" is not of type " + Keys.RESOURCE_SET_SECRET_TYPE);
        }
        api.edit(source).ownedBy(draft.object(), OwnerRole.PLAIN).save();
        return source;
    }

    /** Returns the cluster's error if it rejects the source. */
    private Optional<String> apply(CapiObject set, CapiObject source, CapiObject cluster) {
        Optional<String> error = workloads.troubles().of(cluster, Trouble.Sort.ADDON_REJECTED).stream()
                .filter(trouble -> trouble.subject().equals(source.name()))
                .map(trouble -> firstObjectOf(source) + trouble.detail())
                .findFirst();
        if (error.isEmpty()) {
            workloads
                    .servers()
                    .showAddon(
                            cluster,
                            source,
                            manifestsIn(source),
                            !set.string(ResourceSetField.STRATEGY).equals("Reconcile"));
        }
        if (error.isEmpty() && !workloads.hasCni(cluster) && Cni.isIn(source.tree())) {
            workloads.installCni(Key.of(cluster));
        }
        return error;
    }

    private static List<String> manifestsIn(CapiObject source) {
        Tree tree = source.tree();
        return tree.tree("data").keySet().stream()
                .sorted()
                .map(key -> source.is(Kind.SECRET) ? SecretData.read(tree, key).orElse("") : tree.string("data", key))
                .toList();
    }

    /** Returns the words with which Cluster API begins an error about a source's first object, if it has one. */
    private static String firstObjectOf(CapiObject source) {
        return manifestsIn(source).stream()
                .flatMap(text -> Yaml.readAll(text).stream())
                .flatMap(document -> document.value() instanceof Tree object ? Stream.of(object) : Stream.empty())
                .map(CapiObject::new)
                .map(object -> {
                    String apiVersion = object.tree().string("apiVersion");
                    return "creating object " + (apiVersion.contains("/") ? "" : "/") + apiVersion + ", Kind="
                            + object.kind() + " " + (object.namespace().isEmpty() ? "" : object.namespace() + "/")
                            + object.name() + ": ";
                })
                .findFirst()
                .orElse("");
    }
}
