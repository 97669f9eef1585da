package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.testing.internal.controller.Draft;

/** Stops a controller while its object or the whole cluster is paused. Deletion stops too. */
final class Pauses {
    private Pauses() {}

    /** Sets the {@code Paused} condition, and tells whether it holds. */
    static boolean holds(Draft draft, CapiObject cluster) {
        boolean paused = isPaused(draft.object(), cluster);
        draft.condition("Paused", paused);
        return paused;
    }

    static boolean isPaused(CapiObject object, CapiObject cluster) {
        return object.isPaused() || cluster.isTrue(ClusterField.PAUSED);
    }
}
