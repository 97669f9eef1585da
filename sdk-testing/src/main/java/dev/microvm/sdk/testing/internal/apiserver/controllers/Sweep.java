package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Scan;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletes;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletion;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Metadata;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Selection;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.wire.FieldSelector;
import java.util.List;

/** Deletes all objects of one kind, for a namespace or a CRD that is being deleted. */
final class Sweep {
    private Sweep() {}

    /** Deletes the objects in one namespace, or in all if it is empty, and returns those that finalizers still hold. */
    static List<Tree> deleteAll(Backend backend, Kind kind, String namespace) {
        Scan scan = Scan.of(kind.shelf(), namespace);
        Selection everything = new Selection(LabelSelector.parse(""), FieldSelector.parse(""), -1, false, 0, "");
        if (!backend.store().list(scan).objects().stream().allMatch(Metadata::isDeleting)) {
            Call call = Call.internal(new Target(kind, namespace, "", ""), GarbageCollector.MANAGER);
            Deletes.deleteAll(backend, call, everything, new Deletion("Background", Tree.EMPTY));
        }
        return backend.store().list(scan).objects();
    }
}
