package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** An edit of one object. Saving sends a merge patch of just what differs, and nothing if nothing does. */
public final class Draft {
    private final Api api;
    private CapiObject saved;
    private Tree tree;

    Draft(Api api, CapiObject object) {
        this.api = api;
        this.saved = object;
        this.tree = object.tree();
    }

    /** Returns the object with the edits so far. */
    public CapiObject object() {
        return new CapiObject(tree);
    }

    public Draft set(ApiField field, Object value) {
        return setAt(value, field.path(tree));
    }

    public Draft remove(ApiField field) {
        tree = tree.without(field.path(tree));
        return this;
    }

    public Draft change(UnaryOperator<CapiObject> change) {
        tree = change.apply(object()).tree();
        return this;
    }

    private Draft setAt(Object value, String... path) {
        tree = tree.withAt(value, path);
        return this;
    }

    public Draft annotate(String key, String value) {
        return setAt(value, "metadata", "annotations", key);
    }

    public Draft removeAnnotation(String key) {
        tree = tree.without("metadata", "annotations", key);
        return this;
    }

    public Draft disown() {
        tree = tree.without("metadata", "ownerReferences");
        return this;
    }

    public Draft label(String key, String value) {
        return setAt(value, "metadata", "labels", key);
    }

    /** Labels the object with the name of a cluster, and makes that Cluster one of its owners. */
    public Draft joinCluster(CapiObject cluster, OwnerRole ownership) {
        return label(Keys.CLUSTER_NAME, cluster.name()).ownedBy(cluster, ownership);
    }

    /** Adds an owner. A new controller takes the place of the old one. */
    public Draft ownedBy(CapiObject owner, OwnerRole ownership) {
        List<Tree> owners = new ArrayList<>(tree.trees("metadata", "ownerReferences"));
        if (owners.stream().anyMatch(each -> each.string("uid").equals(owner.uid()))) {
            return this;
        }
        owners.removeIf(each -> ownership == OwnerRole.CONTROLLER && each.isTrue("controller"));
        owners.add(ownership.reference(owner));
        return setAt(owners, "metadata", "ownerReferences");
    }

    /** Adds a finalizer and saves it at once, so that nothing is made which a deletion would skip. */
    public void holdWith(String finalizer) {
        List<String> finalizers = new ArrayList<>(object().finalizers());
        if (!saved.isDeleting() && !finalizers.contains(finalizer)) {
            finalizers.add(finalizer);
            setAt(finalizers, "metadata", "finalizers");
        }
        saveSpec();
    }

    /** Saves the status and removes a finalizer, after which the object may be gone. */
    public void release(String finalizer) {
        List<String> finalizers = new ArrayList<>(object().finalizers());
        if (finalizers.remove(finalizer)) {
            save();
            setAt(finalizers, "metadata", "finalizers").saveSpec();
            api.refresh(Key.of(saved));
        }
    }

    /** Sets a condition in the newer form. */
    public Draft condition(String type, ConditionValue condition) {
        return putCondition(
                StatusField.CONDITIONS,
                Tree.of(
                        "type", type,
                        "status", condition.status(),
                        "reason", condition.reason(),
                        "message", condition.message(),
                        "observedGeneration", saved.generation()));
    }

    /** Sets a condition in the newer form whose reason is its own type, or that with {@code Not} in front. */
    public Draft condition(String type, boolean holds) {
        return condition(type, ConditionValue.whether(holds, type));
    }

    /** Sets a condition in the older form. */
    public Draft legacyCondition(String type, Outcome outcome) {
        return putCondition(
                StatusField.LEGACY_CONDITIONS,
                Tree.builder()
                        .put("type", type)
                        .put("status", outcome.status())
                        .putUnlessEmpty("severity", outcome.severity())
                        .putUnlessEmpty("reason", outcome.reason())
                        .putUnlessEmpty("message", outcome.message())
                        .build());
    }

    /** Sets the older {@code Ready} to the most severe of some other older conditions. */
    public Draft legacyReady(String... types) {
        return legacyCondition("Ready", Outcome.gravestOf(object(), types));
    }

    /** Says that the status describes the spec as it is now. */
    public Draft observed() {
        return set(StatusField.OBSERVED_GENERATION, saved.generation());
    }

    public void save() {
        saveSpec();
        if (!tree.tree("status").equals(saved.tree().tree("status"))) {
            Tree changes = MergePatch.between(saved.tree().tree("status"), tree.tree("status"));
            saved = api.patchStatus(saved, Tree.of("metadata", Tree.of("uid", saved.uid()), "status", changes));
            tree = saved.tree();
        }
    }

    /** Saves everything but the status. */
    public void saveSpec() {
        Tree changes = MergePatch.between(saved.tree().without("status"), tree.without("status"));
        if (changes.isEmpty()) {
            return;
        }
        Tree metadata = changes.tree("metadata").with("uid", saved.uid());
        if (metadata.containsKey("finalizers") || metadata.containsKey("ownerReferences")) {
            // A merge patch replaces a list whole, so it must not overwrite another writer's entry.
            metadata = metadata.with("resourceVersion", saved.tree().string("metadata", "resourceVersion"));
        }
        Tree status = tree.tree("status");
        boolean statusEdited = !status.equals(saved.tree().tree("status"));
        saved = api.patch(saved, changes.with("metadata", metadata));
        tree = statusEdited ? saved.tree().with("status", status) : saved.tree();
    }

    private Draft putCondition(ApiField field, Tree condition) {
        String[] path = field.path(saved.layout());
        List<Tree> conditions = new ArrayList<>(tree.trees(path));
        int place = 0;
        while (place < conditions.size()
                && !conditions.get(place).string("type").equals(condition.string("type"))) {
            place++;
        }
        Tree old = place < conditions.size() ? conditions.remove(place) : Tree.EMPTY;
        boolean same = old.string("status").equals(condition.string("status"));
        Tree stamped = condition.with(
                "lastTransitionTime",
                same ? old.string("lastTransitionTime") : api.now().toString());
        conditions.add(place, stamped);
        return stamped.equals(old) ? this : setAt(conditions, path);
    }
}
