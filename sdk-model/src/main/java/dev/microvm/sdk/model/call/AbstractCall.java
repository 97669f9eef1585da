package dev.microvm.sdk.model.call;

import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * A completed request, successful or not. It holds no credentials and none of the content that was sent or received.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractCall {
    /** Returns the API server's URL or the flintlock host's endpoint. */
    public abstract String server();

    /** Returns the verb, such as {@code get} or {@code create}. There are few verbs, so they suit a metric tag. */
    public abstract String verb();

    /** Returns the kind of object, such as {@code MicrovmMachine}, or an empty string if the request concerned none. */
    @Value.Default
    public String kind() {
        return "";
    }

    /** Returns the object or namespace, such as {@code lab/worker-0}, or an empty string if the request named none. */
    @Value.Default
    public String target() {
        return "";
    }

    /** Returns 1 for a first request, 2 for its first retry, and so on. */
    @Value.Default
    public int attempt() {
        return 1;
    }

    /** Returns the time from sending the request to its end. */
    public abstract Duration duration();

    /** Returns why the request failed, if it did. */
    public abstract Optional<Reason> failure();

    /** Tells whether the server did what was asked. */
    public boolean succeeded() {
        return failure().isEmpty();
    }
}
