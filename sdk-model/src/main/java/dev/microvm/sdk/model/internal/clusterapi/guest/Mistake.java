package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.document.path.Field;

/**
 * One violation of a {@link GuestRule}.
 *
 * @param inCluster whether the field is the Cluster's, and not that of the object with the kubeadm spec
 * @param message names the value at fault, unless that may be a secret
 */
public record Mistake(GuestRule rule, boolean inCluster, Field field, Effect effect, String message) {
    /** What a mistake does to the node. */
    public enum Effect {
        /** The machine never becomes a working Node. */
        FAILS,
        /** The machine never becomes a working Node, unless its image does something that the rules cannot see. */
        LIKELY_FAILS,
        /** The machine may join the cluster, but does not work as intended. */
        HARMS
    }

    public boolean stopsNode() {
        return effect != Effect.HARMS;
    }
}
