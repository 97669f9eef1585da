package dev.microvm.sdk.model.error;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Why an operation failed. The set is open: a server may give a reason that has no constant here. */
public final class Reason implements Serializable {
    /** The object or its kind does not exist. */
    public static final Reason NOT_FOUND = new Reason("NotFound");

    /** The name is taken. */
    public static final Reason ALREADY_EXISTS = new Reason("AlreadyExists");

    /** The write conflicted with another writer. */
    public static final Reason CONFLICT = new Reason("Conflict");

    /** The content was refused. */
    public static final Reason INVALID = new Reason("Invalid");

    /** The server could not make sense of the request. */
    public static final Reason BAD_REQUEST = new Reason("BadRequest");

    /** The credentials are missing or wrong. */
    public static final Reason UNAUTHENTICATED = new Reason("Unauthenticated");

    /** The caller may not do this. */
    public static final Reason FORBIDDEN = new Reason("Forbidden");

    /** The server could not be reached or could not answer. */
    public static final Reason UNAVAILABLE = new Reason("Unavailable");

    /** A write may or may not have happened. */
    public static final Reason OUTCOME_UNKNOWN = new Reason("OutcomeUnknown");

    /** The server no longer has the history that the call needs. */
    public static final Reason EXPIRED = new Reason("Expired");

    /** The server does not support this call. */
    public static final Reason UNSUPPORTED = new Reason("Unsupported");

    /** A wait ran out of time. */
    public static final Reason TIMEOUT = new Reason("Timeout");

    /** The condition that a wait expected can no longer be met. */
    public static final Reason FAILED = new Reason("Failed");

    /** The thread was interrupted, and its interrupt flag is still set. */
    public static final Reason INTERRUPTED = new Reason("Interrupted");

    /** A kubeconfig, certificate, key or other local input is missing or cannot be used. */
    public static final Reason CONFIGURATION = new Reason("Configuration");

    /** The server failed in a way that the SDK does not recognise. */
    public static final Reason UNKNOWN = new Reason("Unknown");

    private static final long serialVersionUID = 1L;

    /** The name of the reason. */
    private final String value;

    private Reason(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the reason with this name. */
    public static Reason of(String value) {
        return new Reason(value);
    }

    /** Returns the name, such as {@code NotFound}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Reason that && value.equals(that.value);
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
