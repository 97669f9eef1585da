package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;

/** What the provider's two controllers have in common. */
final class ProviderConventions {
    private ProviderConventions() {}

    static boolean skips(CapiObject object, CapiObject cluster) {
        return Pauses.isPaused(object, cluster) || object.hasAnnotation("cluster.x-k8s.io/managed-by");
    }

    /** Sets an object's one real condition, and the summary that copies all of it but the message. */
    static void report(Draft draft, String type, Outcome outcome) {
        draft.legacyCondition("Ready", outcome.withMessage("0 of 1 completed")).legacyCondition(type, outcome);
    }
}
