package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.error.Violation;

/**
 * One violation of a rule.
 *
 * @param field a path in a {@code MicrovmSpec}, such as {@code networkInterfaces[0].type}
 * @param message what is wrong and what to do; it never quotes metadata
 * @param condition what must be true of the host for this to go wrong, in words that follow "if", or an empty string
 * @param daemonText the daemon's own words, if it refuses the spec for this
 */
public record HostProblem(HostRule rule, String field, String message, String condition, String daemonText) {
    /** Tells whether this goes wrong on every host. */
    public boolean isCertain() {
        return condition.isEmpty();
    }

    /** Returns the message with its condition. */
    public String explanation() {
        return isCertain() ? message : message + " (this applies if " + condition + ")";
    }

    public Violation toViolation() {
        return Violation.of(field, rule.id(), explanation());
    }
}
