package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says that a wait for a cluster ran out of time, and how far the cluster had come. It may still get there. */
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

    /** Returns what held the cluster up at the end. It is empty if the server did not answer, and after serialization. */
    public final Optional<Diagnosis> diagnosis() {
        return Optional.ofNullable(diagnosis);
    }

    /** Returns the last status that the wait saw. It is empty if the server never answered, and after serialization. */
    public final Optional<ClusterStatus> status() {
        return Optional.ofNullable(status);
    }
}
