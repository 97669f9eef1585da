package dev.microvm.sdk.examples.acceptance;

import java.util.function.Consumer;

/** One acceptance scenario. It passes unless its body throws. */
record Scenario(String name, Consumer<Testbed> body) {
    /** Ends a scenario whose expectation was not met. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failed(String message) {
            super(message);
        }
    }

    /** Ends a scenario that cannot run with these settings, or after an earlier failure. */
    static final class Skipped extends RuntimeException {
        private static final long serialVersionUID = 1;

        Skipped(String reason) {
            super(reason);
        }
    }

    static void expect(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new Failed("Expected " + what + " to be " + expected + ", but found " + actual);
        }
    }
}
