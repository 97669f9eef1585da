package dev.microvm.sdk.flintlock.internal.transport;

import dev.microvm.sdk.model.error.Violation;
import java.util.List;
import java.util.stream.Collectors;

/** Words violations for a message. */
public final class Violations {
    private Violations() {}

    public static String join(List<Violation> violations) {
        return violations.stream().map(Violation::toString).collect(Collectors.joining("; "));
    }
}
