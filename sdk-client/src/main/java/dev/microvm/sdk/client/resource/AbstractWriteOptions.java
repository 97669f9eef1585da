package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** Settings for one write. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractWriteOptions {
    /**
     * Tells whether the server only checks the write and answers as if it had stored it (a dry run). Off by default.
     */
    @Value.Default
    public boolean dryRun() {
        return false;
    }

    /** Returns the name to record as the owner of the written fields, in place of the client's. */
    public abstract Optional<String> fieldManager();

    /**
     * Tells whether an apply takes ownership of conflicting fields from other field managers instead of failing. Other
     * verbs ignore it. Off by default.
     */
    @Value.Default
    public boolean force() {
        return false;
    }

    /** Tells whether an unknown field fails the write. If not, the server drops it with a warning. On by default. */
    @Value.Default
    public boolean strict() {
        return true;
    }
}
