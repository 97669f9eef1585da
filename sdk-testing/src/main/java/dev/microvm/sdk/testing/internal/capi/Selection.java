package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.List;

/** Applies the label selector of a spec. */
final class Selection {
    private Selection() {}

    /** Returns the selected objects, or fails the pass if the selector is malformed. */
    static List<CapiObject> of(Tree selector, List<CapiObject> objects) {
        try {
            LabelSelector terms = LabelSelector.fromTree(selector);
            return objects.stream()
                    .filter(object -> terms.selects(object.labels()))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new ReconcileException("the selector cannot be used: " + e.getMessage());
        }
    }
}
