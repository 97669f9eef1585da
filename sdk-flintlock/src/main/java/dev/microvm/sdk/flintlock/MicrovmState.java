package dev.microvm.sdk.flintlock;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The lifecycle state of a microVM. The set of values is open: a state that is newer than this SDK is named by its
 * number.
 */
public final class MicrovmState {
    /** The host is pulling images and making devices, or is waiting to try again. */
    public static final MicrovmState PENDING = new MicrovmState("pending");

    /** The hypervisor was started. The guest need not have booted yet. */
    public static final MicrovmState CREATED = new MicrovmState("created");

    /** The host has given up, and only deleting the microVM changes that. Its log has the reason. */
    public static final MicrovmState FAILED = new MicrovmState("failed");

    /** The host is cleaning up, after which the microVM is not found. */
    public static final MicrovmState DELETING = new MicrovmState("deleting");

    private final String value;

    private MicrovmState(String value) {
        this.value = Objects.requireNonNull(value, "value");
    }

    /** Returns the value with this name, whether or not it has a constant. */
    public static MicrovmState of(String value) {
        return new MicrovmState(value);
    }

    /** Returns the name, such as {@code pending}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MicrovmState that && value.equals(that.value);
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
