package dev.microvm.sdk.model.internal.document.template;

import java.util.List;

/** A run of text, or one variable. */
sealed interface Part {
    record Text(String text) implements Part {}

    /**
     * A variable and what is done to it.
     *
     * @param operator such as {@code :=} or {@code //}; empty for the plain value, {@code len} for its length
     */
    record Variable(String name, String operator, List<List<Part>> arguments) implements Part {
        boolean hasArgumentText() {
            return arguments.stream().anyMatch(argument -> !argument.isEmpty());
        }
    }

    /** Text that starts like a variable but is not one. It may be a password, so the message quotes none of it. */
    record Mistake(String message) implements Part {}
}
