package dev.microvm.sdk.testing.flintlock.replay;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Assertions for a program that runs without the tests' libraries. */
final class Expect {
    private Expect() {}

    static void expect(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("expected " + what);
        }
    }

    static void expectEqual(@Nullable Object actual, @Nullable Object expected, String what) {
        expect(Objects.equals(actual, expected), what + " to be\n  " + expected + "\nbut it is\n  " + actual);
    }
}
