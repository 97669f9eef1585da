package dev.microvm.sdk.testing.flintlock;

import java.io.IOException;

/** What a fake guest does in place of a program. */
@FunctionalInterface
public interface GuestScript {
    /**
     * Runs on a thread of its own, and returns the exit code. The thread is interrupted when the command times out or is
     * cancelled. An unchecked exception fails the call, and then the test when the host is closed.
     *
     * @throws IOException to act as an agent whose connection breaks
     */
    int run(GuestProcess process) throws IOException, InterruptedException;
}
