package dev.microvm.sdk.benchmarks;

/** Keeps a benchmark from timing work that went wrong. */
final class Checks {
    private Checks() {}

    static void same(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new IllegalStateException("Expected " + expected + " but got " + actual);
        }
    }
}
