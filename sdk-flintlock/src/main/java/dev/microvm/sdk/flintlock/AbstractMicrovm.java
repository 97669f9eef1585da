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
    /** Returns the host's own name for it, which every call after the create takes. */
    public abstract String uid();

    /** Returns a number that rises with each change that the host stores, from 1. */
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

    /** Returns when the host accepted it, by the host's clock. It is read from the uid, and empty if that is no ULID. */
    public Optional<Instant> createdAt() {
        return Ulid.time(uid());
    }
}
