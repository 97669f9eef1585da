package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.util.List;
import java.util.Optional;

/** Thrown when the cluster has changed since it was read, so that the call must read and plan again. */
public final class StaleState extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StaleState(String what) {
        super(what, null, false, false);
    }

    /**
     * Throws if an object has changed in a way that affects a plan. Its status, owners and finalizers are ignored,
     * because controllers change them all the time.
     */
    static CapiObject requireUnchanged(CapiObject read, Optional<CapiObject> latest) {
        return latest.filter(now -> plannedFields(now).equals(plannedFields(read)))
                .orElseThrow(() -> new StaleState(read + " has changed"));
    }

    private static List<Object> plannedFields(CapiObject object) {
        return List.of(
                object.uid(),
                object.isDeleting(),
                object.nodeName(),
                Ownership.marksOn(object),
                object.tree().without("metadata").without("status"));
    }
}
