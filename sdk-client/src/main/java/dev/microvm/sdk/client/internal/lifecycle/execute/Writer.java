package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.internal.lifecycle.plan.Write;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Sends writes, each with the precondition that its object is still the version that was read.
 *
 * @param guard runs between reading an object and writing it, and throws if the caller may no longer write. Whoever
 *     takes that right away then changes the object, so a write that was already in flight fails
 */
public record Writer(StateReader reader, Consumer<ObjectKey> guard) {
    /**
     * A resource version that no stored object has. An apply with it creates a missing object, and conflicts with an
     * existing one.
     */
    private static final String ONLY_IF_ABSENT = "1";

    private static final int ATTEMPTS = 20;

    /**
     * Makes a write, and returns the object unless it was deleted.
     *
     * @throws StaleState if the object has changed in a way that matters
     */
    public Optional<CapiObject> write(Write write) {
        if (write.verb() == Write.Verb.APPLY && !write.patch().isEmpty()) {
            // The patch makes the whole change at once, and the apply then only records who owns the fields.
            Optional<CapiObject> patched = attempt(write, Write.Verb.PATCH, write.before());
            return attempt(write, Write.Verb.APPLY, patched);
        }
        return attempt(write, write.verb(), write.before());
    }

    private Optional<CapiObject> attempt(Write write, Write.Verb verb, Optional<CapiObject> before) {
        Optional<CapiObject> seen = before;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            guard.accept(write.key());
            try {
                return send(write, verb, seen);
            } catch (ConflictException | AlreadyExistsException | NotFoundException e) {
                Optional<CapiObject> latest = reader.latest(write.object());
                if (seen.isEmpty() && latest.isPresent()) {
                    throw new StaleState(write.object() + " has appeared");
                }
                if (latest.isEmpty() && write.change().action().equals(ChangeAction.DELETE)) {
                    return Optional.empty();
                }
                if (seen.map(CapiObject::resourceVersion).equals(latest.map(CapiObject::resourceVersion))) {
                    throw e;
                }
                seen = Optional.of(StaleState.requireUnchanged(seen.orElseThrow(), latest));
            }
        }
        throw new StaleState(write.object() + " keeps changing");
    }

    private Optional<CapiObject> send(Write write, Write.Verb verb, Optional<CapiObject> seen) {
        Resources<Unstructured> resources =
                reader.resources(write.object()).withWarningListener(reportedByDryRun -> {});
        String name = write.object().name();
        if (verb == Write.Verb.DELETE) {
            CapiObject stored = seen.orElseThrow();
            resources.delete(
                    name,
                    DeleteOptions.builder()
                            .uid(stored.uid())
                            .resourceVersion(stored.resourceVersion())
                            .build());
            return Optional.empty();
        }
        WriteOptions options = options(write.manager());
        Unstructured result = switch (verb) {
            case PATCH -> resources.patch(name, Patch.merge(onlyOn(seen, write.patch())), options);
            // The update changes only labels, so everything else comes from the latest version.
            case UPDATE ->
                resources.update(Unstructured.fromTree(MergePatch.apply(
                        seen.orElseThrow().tree(),
                        MergePatch.between(
                                write.before().orElseThrow().tree(),
                                write.object().tree()))));
            default -> resources.apply(Unstructured.fromTree(onlyOn(seen, withNotes(write.object(), seen))), options);
        };
        return Optional.of(CapiObject.of(result));
    }

    /**
     * Adds the stored notes to a Cluster. The first notes were written by server-side apply, so a later apply that left
     * them out would remove them.
     */
    private static Tree withNotes(CapiObject object, Optional<CapiObject> stored) {
        return ObjectKey.of(object).is(Kind.CLUSTER) && stored.isPresent()
                ? MergePatch.apply(object.tree(), Notes.on(stored).toPatch())
                : object.tree();
    }

    /** Adds the preconditions. Without the UID, an apply would create a deleted object again. */
    static Tree onlyOn(Optional<CapiObject> stored, Tree body) {
        return stored.map(found -> body.withAt(found.uid(), "metadata", "uid")
                        .withAt(found.resourceVersion(), "metadata", "resourceVersion"))
                .orElseGet(() -> body.withAt(ONLY_IF_ABSENT, "metadata", "resourceVersion"));
    }

    static WriteOptions options(String manager) {
        return WriteOptions.builder()
                .fieldManager(Optional.of(manager).filter(name -> !name.isEmpty()))
                .force(true)
                .build();
    }
}
