package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The annotations through which concurrent writers of one cluster coordinate. They are stored on the Cluster or, while
 * that is being created, on a placeholder ConfigMap.
 *
 * @param turn the name of the call that may write now, or empty between calls
 * @param turnObjects the objects that this call, or an unfinished one before it, may be about to write
 * @param inventory the objects that the latest apply wants, apart from templates. It is empty if release 0.1.0 made
 *     that apply
 */
public record Notes(String turn, List<ObjectKey> turnObjects, List<ObjectKey> inventory, Pending pending) {
    /** An annotation that is added and at once removed, only to give an object a new resource version. */
    public static final String FENCE = "microvm.dev/fence";

    private static final String TURN = "microvm.dev/turn";
    private static final String TURN_OBJECTS = "microvm.dev/turn-objects";
    private static final String INVENTORY = "microvm.dev/applied-objects";
    private static final String OF_APPLY = "apply-";

    private static final List<String> BOOKKEEPING = List.of(
            TURN, TURN_OBJECTS, INVENTORY, FENCE, Ownership.WRITTEN_AS, Pending.ID, Pending.STEPS, Pending.GOAL);

    /** Returns the ConfigMap that holds the notes until the Cluster exists. */
    public static ObjectKey placeholderKey(String namespace, String cluster) {
        return ObjectKey.of(Kind.CONFIG_MAP, namespace, cluster + "-apply-turn");
    }

    public static Notes on(Optional<CapiObject> holder) {
        return new Notes(
                holder.map(found -> found.annotation(TURN)).orElse(""),
                keys(holder, TURN_OBJECTS),
                keys(holder, INVENTORY),
                Pending.on(holder));
    }

    /** Returns the name of a goal's turn. Identical calls get the same name, so they share a turn and neither fails. */
    public static String turnFor(Goal goal) {
        return goal.whole()
                ? OF_APPLY
                        + ContentHash.of(
                                goal.objects().stream().map(CapiObject::tree).toList(), Goal.ID_BYTES)
                : "step-" + goal.id();
    }

    /** Tells whether an apply has begun to write and has not finished. */
    public boolean isInApply() {
        return turn.startsWith(OF_APPLY);
    }

    /** Returns the annotations as a merge patch of an object. */
    public Tree toPatch() {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(TURN, turn);
        values.put(TURN_OBJECTS, lines(turnObjects));
        values.put(INVENTORY, lines(inventory));
        values.put(Pending.ID, pending.id());
        values.put(Pending.STEPS, String.join("\n", pending.steps()));
        values.put(Pending.GOAL, pending.encoded());
        Tree.Builder annotations = Tree.builder();
        values.forEach((key, value) -> annotations.put(key, value.isEmpty() ? null : value));
        return Tree.EMPTY.withAt(annotations.build(), "metadata", "annotations");
    }

    /** Returns the object without the SDK's own annotations, which are no part of what a caller asks for. */
    public static Tree strip(Tree object) {
        Tree stripped = object;
        for (String key : BOOKKEEPING) {
            stripped = stripped.without("metadata", "annotations", key);
        }
        return stripped.tree("metadata", "annotations").isEmpty()
                ? stripped.without("metadata", "annotations")
                : stripped;
    }

    private static List<ObjectKey> keys(Optional<CapiObject> holder, String annotation) {
        return holder.stream()
                .flatMap(found -> found.annotation(annotation).lines())
                .flatMap(line -> ObjectKey.decode(line).stream())
                .toList();
    }

    private static String lines(List<ObjectKey> keys) {
        return keys.stream().map(ObjectKey::encode).collect(Collectors.joining("\n"));
    }
}
