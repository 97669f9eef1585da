package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Thrown when a wait for a cluster times out. It records how far the cluster had come. The cluster may still reach the
 * desired state later.
 */
public class ClusterTimeoutException extends WaitTimeoutException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable ClusterStatus status;

    private final transient @Nullable Diagnosis diagnosis;

    /** Creates an exception. The status and the diagnosis are null if the server did not answer. */
    public ClusterTimeoutException(
            String message, @Nullable ClusterStatus status, @Nullable Diagnosis diagnosis, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
        this.diagnosis = diagnosis;
    }

    /**
     * Returns what was blocking the cluster when time ran out. It is empty if the server did not answer, and after
     * serialization.
     */
    public final Optional<Diagnosis> diagnosis() {
        return Optional.ofNullable(diagnosis);
    }

    /** Returns the last status that the wait saw. It is empty if the server never answered, and after serialization. */
    public final Optional<ClusterStatus> status() {
        return Optional.ofNullable(status);
    }
}
