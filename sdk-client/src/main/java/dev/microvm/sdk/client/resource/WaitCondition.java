package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A state to wait for, with a description for error messages. {@link Conditions} has the common ones.
 *
 * @param <T> the class of the objects that it tests
 */
public final class WaitCondition<T extends Resource> {
    private final String description;
    private final Predicate<? super T> met;
    private final Function<T, Optional<String>> failure;

    private WaitCondition(String description, Predicate<? super T> met, Function<T, Optional<String>> failure) {
        this.description = Objects.requireNonNull(description, "description");
        this.met = Objects.requireNonNull(met, "met");
        this.failure = failure;
    }

    /**
     * Returns a condition that is met when a test passes. The test runs on the waiting thread.
     *
     * @param description completes "waiting for worker-0 to", as in "have an address"
     */
    public static <T extends Resource> WaitCondition<T> of(String description, Predicate<? super T> met) {
        return new WaitCondition<>(description, met, object -> Optional.empty());
    }

    /**
     * Returns a copy that also fails the wait when an object does not meet the condition and matches {@code failed}.
     *
     * @param reason says what happened, as in "its microVM failed"
     */
    public WaitCondition<T> failWhen(String reason, Predicate<? super T> failed) {
        Objects.requireNonNull(reason, "reason");
        Objects.requireNonNull(failed, "failed");
        return new WaitCondition<>(
                description,
                met,
                object -> failure.apply(object).or(() -> failed.test(object) ? Optional.of(reason) : Optional.empty()));
    }

    /** Returns the words that complete "waiting for worker-0 to". */
    public String description() {
        return description;
    }

    /** Tells whether an object is in the wanted state. */
    public boolean isMetBy(T object) {
        return met.test(object);
    }

    /** Returns why an object will never reach the wanted state, or an empty result if it still may. */
    public Optional<String> failureOf(T object) {
        return failure.apply(object);
    }

    @Override
    public String toString() {
        return description;
    }
}
