package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Optional;

/**
 * One write, which may be made only while its object is as it was read.
 *
 * @param object what to send; for a deletion, the stored object
 * @param before the stored object, or nothing if the write creates it
 * @param patch a merge patch to send in place of the object, or before it; empty if there is none
 * @param manager the field manager of an apply or a patch
 */
public record Write(
        Change change, Verb verb, CapiObject object, Optional<CapiObject> before, Tree patch, String manager) {
    /** The request that makes a write. */
    public enum Verb {
        APPLY,
        PATCH,
        UPDATE,
        DELETE
    }

    public static Write delete(CapiObject stored) {
        return removal(Verb.DELETE, stored, stored);
    }

    static Write removal(Verb verb, CapiObject stored, CapiObject sent) {
        return new Write(
                change(ChangeAction.DELETE, stored, List.of()), verb, sent, Optional.of(stored), Tree.EMPTY, "");
    }

    public static Change change(ChangeAction action, CapiObject object, List<String> fields) {
        return Change.builder()
                .action(action)
                .kind(object.kind())
                .name(object.name())
                .fields(fields)
                .build();
    }

    public ObjectKey key() {
        return ObjectKey.of(object);
    }
}
