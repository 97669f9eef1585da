package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.plan.AppliedFields;
import dev.microvm.sdk.client.internal.lifecycle.plan.Desired;
import dev.microvm.sdk.client.internal.lifecycle.plan.Planner;
import dev.microvm.sdk.client.internal.lifecycle.plan.Trial;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Dry-runs every write on the server before any is made. It changes nothing. */
record DryRuns(StateReader reader, ClusterState state, Goal goal, Consumer<String> warnings) {
    private static final int ATTEMPTS = 3;

    Map<ObjectKey, Trial> of(List<Desired> objects) {
        List<String> missing = Planner.missingNamespaces(state, objects).stream()
                .map(CapiObject::name)
                .toList();
        Map<ObjectKey, Trial> trials = new HashMap<>();
        for (Desired desired : objects) {
            boolean isGoing = desired.stored().isPresent() && desired.live().isEmpty();
            if (!isGoing
                    && !missing.contains(
                            desired.key().isNamespace()
                                    ? desired.key().name()
                                    : desired.key().namespace())) {
                trials.put(
                        desired.key(),
                        desired.stored()
                                .map(stored -> update(desired, stored))
                                .orElseGet(() -> new Trial(Optional.empty(), send(desired), false)));
            }
        }
        return trials;
    }

    private Trial update(Desired desired, CapiObject stored) {
        CapiObject before = stored;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Trial trial = new Trial(Optional.of(before), send(desired), false);
            if (trial.after().resourceVersion().equals(before.resourceVersion())
                    || trial.fields().isEmpty()) {
                return withoutDroppedFields(desired, trial);
            }
            // Read the object again, so that a controller's write in the meantime is not counted as our change.
            before = StaleState.requireUnchanged(stored, reader.latest(stored));
            trial = new Trial(Optional.of(before), trial.after(), false);
            if (trial.after().resourceVersion().equals(before.resourceVersion())) {
                return withoutDroppedFields(desired, trial);
            }
        }
        throw new StaleState(stored + " keeps changing");
    }

    private Trial withoutDroppedFields(Desired desired, Trial applied) {
        Trial wanted = new Trial(
                applied.before(),
                AppliedFields.withoutDropped(applied.after(), desired, state.ownership(), goal),
                true);
        List<String> dropped = new Trial(Optional.of(applied.after()), wanted.after(), true).fields();
        if (dropped.isEmpty()) {
            return applied;
        }
        try {
            CapiObject result = patch(desired, wanted.patch());
            // A webhook may restore a default, and we must not try to remove that again.
            Tree spec = result.tree().without("metadata").without("status");
            return new Trial(
                    applied.before(),
                    new CapiObject(spec.with("metadata", wanted.after().tree().get("metadata"))),
                    true);
        } catch (InvalidException | ForbiddenException e) {
            warnings.accept("The server does not let " + String.join(", ", dropped) + " be removed from "
                    + desired.object() + ", so it stays: " + e.getMessage());
            return applied;
        }
    }

    private CapiObject send(Desired desired) {
        if (desired.patches()) {
            return patch(
                    desired,
                    MergePatch.between(
                            desired.stored().orElseThrow().tree(),
                            desired.object().tree()));
        }
        return CapiObject.of(
                resources(desired).apply(Unstructured.fromTree(desired.object().tree()), options(desired)));
    }

    private CapiObject patch(Desired desired, Tree patch) {
        Resources<Unstructured> resources = resources(desired);
        try {
            return CapiObject.of(resources.patch(desired.key().name(), Patch.merge(patch), options(desired)));
        } catch (NotFoundException e) {
            throw new StaleState(desired.object() + " has just been deleted");
        }
    }

    private Resources<Unstructured> resources(Desired desired) {
        return reader.resources(desired.object()).withWarningListener(warnings);
    }

    private WriteOptions options(Desired desired) {
        return Writer.options(state.ownership().fieldManager(desired.object(), desired.stored()))
                .withDryRun(true);
    }
}
