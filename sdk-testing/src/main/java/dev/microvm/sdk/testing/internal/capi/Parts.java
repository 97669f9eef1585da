package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.Optional;

/** How a Cluster or a Machine reports on the objects that it refers to, in conditions of the newer form. */
final class Parts {
    static final ConditionValue DELETION_COMPLETED =
            ConditionValue.isTrue("DeletionCompleted").withMessage("Deletion completed");

    private Parts() {}

    /** Deletes a part, and returns its owner's {@code Deleting} condition unless the part has gone at once. */
    static Optional<ConditionValue> delete(Api api, CapiObject part, String role) {
        api.delete(part);
        return api.store()
                .find(Key.of(part))
                .map(left -> ConditionValue.isTrue("WaitingFor" + role + "Deletion")
                        .withMessage("Waiting for " + part.kind() + " to be deleted"));
    }

    /**
     * Returns the part's own {@code Ready}, or what stands in for it.
     *
     * @param wasReady whether the owner has ever seen the part ready
     */
    static ConditionValue readiness(Layout layout, Kind kind, Optional<CapiObject> part, boolean wasReady) {
        if (part.isEmpty()) {
            return missing(kind, wasReady);
        }
        String newerFlag = kind == Kind.CONFIG ? "initialization.dataSecretCreated" : "initialization.provisioned";
        return ConditionValue.of(part.get(), "Ready")
                .or(() -> Outcome.of(part.get(), "Ready").map(Outcome::mirrored))
                .orElseGet(() -> wasReady
                        ? ConditionValue.isTrue("Ready")
                        : ConditionValue.isFalse(
                                "NotReady",
                                kind.kind() + " status." + (layout == Layout.V1BETA1 ? "ready" : newerFlag)
                                        + " is false"));
    }

    static ConditionValue missing(Kind kind, boolean wasReady) {
        return wasReady
                ? ConditionValue.isFalse("ObjectDeleted", kind.kind() + " has been deleted")
                : ConditionValue.isFalse("ObjectDoesNotExist", kind.kind() + " does not exist");
    }
}
