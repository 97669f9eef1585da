package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Optional;

/**
 * The desired state of one object in a step.
 *
 * @param object the fields to apply or, if {@code patches}, the whole stored object with the changes made
 * @param stored the object on the server, in the same API version
 */
public record Desired(CapiObject object, Optional<CapiObject> stored, boolean patches) {
    public ObjectKey key() {
        return ObjectKey.of(object);
    }

    Desired with(Tree changed) {
        return new Desired(new CapiObject(changed), stored, patches);
    }

    /** Returns the stored object, unless it is being deleted. */
    public Optional<CapiObject> live() {
        return stored.filter(found -> !found.isDeleting());
    }

    static Optional<Desired> first(Kind kind, List<Desired> all) {
        return all.stream().filter(desired -> desired.key().is(kind)).findFirst();
    }
}
