package dev.microvm.sdk.client.internal.lifecycle.execute;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.lifecycle.plan.Step;
import dev.microvm.sdk.client.internal.lifecycle.plan.Write;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call's right to write to a cluster. It works like a lock that a later call can take over.
 *
 * <p>A call takes the turn by recording its name and the objects that it will write in the cluster's {@link Notes}, and
 * clears them when it is done. It does not wait for an earlier call, which may have crashed. Instead it replaces that
 * call's notes and fences it out, by giving each object listed there a new resource version. The earlier call checks
 * the notes between reading an object and writing it, so either it sees that it has lost the turn or its write fails on
 * the precondition.
 */
final class Turn {
    /**
     * Matches text that the server and this client encode identically. A JSON patch's test compares encoded text, and
     * the server escapes more characters than this client does.
     */
    private static final Pattern SAME_IN_ALL_JSON = Pattern.compile("[\\n -~&&[^<>&]]*");

    private final ClusterSite site;
    private final StateReader reader;

    /** The objects on which any write that another call has in flight is sure to fail. */
    private final Set<ObjectKey> fenced = new HashSet<>();

    private String name = "";
    private @Nullable CapiObject holder;
    private @Nullable Notes displaced;

    Turn(ClusterSite site) {
        this.site = site;
        this.reader = new StateReader(site);
    }

    /** Tells whether this call took the turn and, according to these notes, no longer has it. */
    boolean isLostIn(Notes notes) {
        return holder != null && !notes.turn().equals(name);
    }

    boolean wasTaken() {
        return holder != null;
    }

    /**
     * Takes the turn for a step, or keeps it.
     *
     * @throws StaleState unless the state was read in this turn, with every other call fenced out
     */
    void take(ClusterState state, Goal goal, Step step) {
        Notes seen = state.notes();
        if (seen.isInApply() && !goal.whole()) {
            // An upgrade on top of half an apply would give a state that neither order of the two calls gives.
            throw new ConflictException("Cannot change " + site
                    + " yet: an apply is under way, or was cut off. Let it finish, or call apply again");
        }
        boolean keeps = holder != null && !isLostIn(seen);
        name = Notes.turnFor(goal);
        Set<ObjectKey> suspects = suspects(state, step);
        Set<ObjectKey> listed = new LinkedHashSet<>(seen.turnObjects());
        listed.removeIf(key -> key.is(Kind.MACHINE) && !seen.turn().equals(name));
        listed.addAll(suspects);
        step.writes().forEach(write -> listed.add(write.key()));
        Notes notes = new Notes(name, List.copyOf(listed), step.inventory(), step.during());

        holder = state.holder().map(found -> replaceNotes(found, notes)).orElseGet(() -> createPlaceholder(notes));
        displaced = displaced == null ? seen : displaced;
        if (state.snapshot().cluster().isPresent()) {
            state.placeholder().ifPresent(this::deletePlaceholder);
        }
        suspects.removeAll(fenced);
        boolean touched = false;
        for (ObjectKey key : suspects) {
            touched |= touch(key);
        }
        fenced.addAll(listed);
        // Another call may have taken and finished a whole turn since the state was read, leaving the same notes.
        if (touched || (state.holder().isPresent() && !keeps)) {
            throw new StaleState("another call may have just written to " + site);
        }
    }

    /** Returns the objects that another call may be about to write or delete. */
    private Set<ObjectKey> suspects(ClusterState state, Step step) {
        Set<ObjectKey> suspects = new LinkedHashSet<>(state.notes().turnObjects());
        suspects.addAll(Notes.on(state.placeholder()).turnObjects());
        suspects.addAll(state.halfFenced());
        List<ObjectKey> inventory = state.notes().inventory();
        if (state.snapshot().cluster().isEmpty()) {
            // The deletion of an earlier cluster of this name is not recorded in any notes.
            state.stored().forEach((key, object) -> {
                if (state.ownership().owns(object) || object.labels().containsKey(Ownership.MADE_NAMESPACE)) {
                    suspects.add(key);
                }
            });
            state.marked().forEach(object -> suspects.add(ObjectKey.of(object)));
        } else if (!inventory.isEmpty()) {
            // A call that lost its turn deletes what it was creating, unless the inventory lists it.
            step.inventory().stream()
                    .filter(key -> !inventory.contains(key) && state.find(key).isPresent())
                    .forEach(suspects::add);
        }
        // Writing the notes already changes the Cluster, and an apply has no permission to patch a Machine.
        suspects.removeIf(key -> key.is(Kind.CLUSTER) || key.is(Kind.MACHINE) || key.equals(placeholderKey()));
        return suspects;
    }

    /** Writes notes in place of those that were read, and returns their holder. */
    private CapiObject replaceNotes(CapiObject read, Notes notes) {
        Notes old = Notes.on(Optional.of(read));
        CapiObject seen = read;
        while (!Notes.on(Optional.of(seen)).equals(notes)) {
            try {
                seen = CapiObject.of(reader.resources(seen).patch(seen.name(), patchOf(seen, notes)));
            } catch (ConflictException | InvalidException | NotFoundException | OutcomeUnknownException e) {
                String tried = seen.resourceVersion();
                seen = reader.latest(read)
                        .filter(latest -> latest.uid().equals(read.uid())
                                && List.of(old, notes).contains(Notes.on(Optional.of(latest))))
                        .orElseThrow(() -> new StaleState("another call has changed " + site));
                if (seen.resourceVersion().equals(tried)) {
                    throw e;
                }
            }
        }
        return seen;
    }

    /**
     * Returns a patch that writes the notes. Where it can, it tests the annotations rather than the resource version,
     * which changes with every status update.
     */
    private static Patch patchOf(CapiObject holder, Notes notes) {
        Tree annotations = holder.tree().tree("metadata", "annotations");
        if (annotations.isEmpty()
                || !annotations.stringMap().values().stream().allMatch(SAME_IN_ALL_JSON.asMatchPredicate())) {
            return Patch.merge(Writer.onlyOn(Optional.of(holder), notes.toPatch()));
        }
        Tree wanted = MergePatch.apply(annotations, notes.toPatch().tree("metadata", "annotations"));
        return Patch.json(List.of(
                Tree.of("op", "test", "path", "/metadata/uid", "value", holder.uid()),
                Tree.of("op", "test", "path", "/metadata/annotations", "value", annotations),
                Tree.of("op", "replace", "path", "/metadata/annotations", "value", wanted)));
    }

    private CapiObject createPlaceholder(Notes notes) {
        ObjectKey key = placeholderKey();
        CapiObject blank = CapiObject.of(
                Unstructured.of(ResourceTypes.CONFIG_MAP, key.name()).withNamespace(key.namespace()));
        CapiObject created;
        try {
            created = CapiObject.of(site.resources(Kind.CONFIG_MAP)
                    .create(Unstructured.fromTree(MergePatch.apply(blank.tree(), notes.toPatch()))));
        } catch (AlreadyExistsException e) {
            throw new StaleState("another call is creating " + site);
        }
        if (site.find(Kind.CLUSTER, site.name()).isPresent()) {
            deletePlaceholder(created);
            throw new StaleState("another call has created " + site);
        }
        return created;
    }

    /** Gives an object a new resource version and changes nothing else. Tells whether the state may now be stale. */
    private boolean touch(ObjectKey key) {
        try {
            Optional<Resources<Unstructured>> resources = reader.resources(key);
            resources.ifPresent(found -> Stream.of(UUID.randomUUID().toString(), null)
                    .forEach(value -> found.patch(
                            key.name(),
                            Patch.merge(Tree.EMPTY.withAt(value, "metadata", "annotations", Notes.FENCE)))));
            return resources.isPresent();
        } catch (NotFoundException e) {
            // The earlier call may have deleted it since the state was read.
            return true;
        } catch (ForbiddenException e) {
            // Of a cluster's usual objects, only the namespace needs a permission that an apply may lack.
            return false;
        }
    }

    /** Throws unless this call may write an object now. */
    void require(ObjectKey key) {
        Notes notes = Notes.on(reader.latest(requireNonNull(holder)).filter(latest -> !latest.isDeleting()));
        if (isLostIn(notes) || !notes.turnObjects().contains(key)) {
            throw new StaleState("another call has taken the turn for " + site);
        }
    }

    /** Adds the notes to the write that creates the Cluster, which holds them from then on. */
    Write carryingNotes(Write creation) {
        Tree object = MergePatch.apply(
                creation.object().tree(), Notes.on(Optional.ofNullable(holder)).toPatch());
        return new Write(
                creation.change(),
                creation.verb(),
                new CapiObject(object),
                creation.before(),
                creation.patch(),
                creation.manager());
    }

    /**
     * Moves the turn to the Cluster that this call has created. This call then counts as the latest writer, whatever
     * happened in between.
     */
    void moveTo(CapiObject cluster) {
        CapiObject placeholder = requireNonNull(holder);
        holder = cluster;
        Set<ObjectKey> safe = Set.copyOf(fenced);
        fenced.clear();
        deletePlaceholder(placeholder);
        fenced.addAll(safe);
    }

    /** Deletes the placeholder, and throws if it has changed since it was read. */
    private void deletePlaceholder(CapiObject placeholder) {
        try {
            DeleteOptions unchanged = DeleteOptions.builder()
                    .uid(placeholder.uid())
                    .resourceVersion(placeholder.resourceVersion())
                    .build();
            if (site.resources(Kind.CONFIG_MAP).delete(placeholder.name(), unchanged)) {
                return;
            }
        } catch (ConflictException e) {
            // Another call has taken over the placeholder.
        }
        throw new StaleState("another call has also been creating or deleting " + site);
    }

    /** Ends the turn, unless another call has taken it or has joined it with writes of its own. */
    void finish(Step step) {
        if (replaceNotes(requireNonNull(holder), new Notes("", List.of(), step.inventory(), step.after()))
                .isDeleting()) {
            throw new StaleState("another call is deleting " + site);
        }
    }

    /** Puts back the notes that this call found, after it was refused without having written anything. */
    void giveBack() {
        CapiObject held = requireNonNull(holder);
        Notes earlier = requireNonNull(displaced);
        if (ObjectKey.of(held).equals(placeholderKey()) && earlier.turn().isEmpty()) {
            deletePlaceholder(held);
        } else {
            replaceNotes(held, earlier);
        }
    }

    /** Reads the Cluster or, if there is none, the placeholder. */
    Optional<CapiObject> readHolder(Goal goal) {
        return site.find(Kind.CLUSTER, site.name())
                .or(() -> goal.whole() ? reader.find(placeholderKey()) : Optional.empty());
    }

    private ObjectKey placeholderKey() {
        return Notes.placeholderKey(site.namespace(), site.name());
    }
}
