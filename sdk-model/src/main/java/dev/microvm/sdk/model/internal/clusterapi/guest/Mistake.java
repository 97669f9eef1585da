package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.document.path.Field;

/**
 * One breach of a {@link GuestRule}.
 *
 * @param inCluster whether the field is the Cluster's, and not that of the object with the kubeadm spec
 * @param message names the value at fault, unless that may be a secret
 */
public record Mistake(GuestRule rule, boolean inCluster, Field field, Effect effect, String message) {
    /** What a mistake does to the node. */
    public enum Effect {
        /** It never becomes a working Node. */
        FAILS,
        /** The same, unless its image does something that cannot be seen from here. */
        LIKELY_FAILS,
        /** It may well join, but not as it was meant to. */
        HARMS
    }

    public boolean stopsNode() {
        return effect != Effect.HARMS;
    }
}
