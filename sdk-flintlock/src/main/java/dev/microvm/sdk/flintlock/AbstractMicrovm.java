package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.wire.Ulid;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Instant;
import java.util.Optional;
import org.immutables.value.Value;

/** A microVM as its host reported it at one moment. Hosts report neither the guest's address nor why a start failed. */
@Value.Immutable
@ValueStyle
abstract class AbstractMicrovm {
    /** Returns the identifier that the host assigned. Later calls refer to the microVM by it. */
    public abstract String uid();

    /** Returns a number that starts at 1 and increases with each change that the host stores. */
    @Value.Default
    public int version() {
        return 1;
    }

    /** Returns the spec as the host keeps it: with its defaults, and without labels, provider and bridges. */
    public abstract MicrovmSpec spec();

    /** Returns what the host has done so far. */
    @Value.Default
    public MicrovmStatus status() {
        return MicrovmStatus.of(MicrovmState.PENDING);
    }

    /** Returns the state in the status. */
    public MicrovmState state() {
        return status().state();
    }

    /**
     * Returns when the host accepted the microVM, by the host's clock. The time is read from the uid, so it is empty if
     * the uid is not a ULID.
     */
    public Optional<Instant> createdAt() {
        return Ulid.time(uid());
    }
}
