package dev.microvm.sdk.client.cluster;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What a cluster is doing. Later releases may add phases. */
public final class ClusterPhase {
    /** The control plane or a pool is getting its first machines. */
    public static final ClusterPhase PROVISIONING = new ClusterPhase("Provisioning");

    /** Every desired machine has its Node, and there are no extra machines. */
    public static final ClusterPhase RUNNING = new ClusterPhase("Running");

    /** Machines are being added or removed. */
    public static final ClusterPhase SCALING = new ClusterPhase("Scaling");

    /** Machines are being replaced for a new version or template, or a step that changes them is still pending. */
    public static final ClusterPhase UPGRADING = new ClusterPhase("Upgrading");

    /** A machine has lost its Node, or it has failed and a MachineHealthCheck will have it replaced. */
    public static final ClusterPhase DEGRADED = new ClusterPhase("Degraded");

    /** A desired machine has failed, and will not recover by itself. */
    public static final ClusterPhase FAILED = new ClusterPhase("Failed");

    /** The cluster is being deleted. */
    public static final ClusterPhase DELETING = new ClusterPhase("Deleting");

    /** There is no Cluster object of this name, and no machine. */
    public static final ClusterPhase ABSENT = new ClusterPhase("Absent");

    private final String value;

    private ClusterPhase(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the phase with this name. */
    public static ClusterPhase of(String value) {
        return new ClusterPhase(value);
    }

    /** Returns the name, such as {@code Running}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClusterPhase that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value;
    }
}
