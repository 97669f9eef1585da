package dev.microvm.sdk.testing.flintlock;

import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records problems that must fail the test when the host is closed, because the code under test may swallow the error
 * from its call.
 */
final class Alarms {
    private static final Logger LOG = LoggerFactory.getLogger(FakeFlintlock.class);
    private static final int KEPT = 20;

    private final BlockingQueue<AssertionError> alarms = new ArrayBlockingQueue<>(KEPT);

    /** Records an alarm, and returns the status to answer the call with. */
    Status add(String what, @Nullable Throwable cause) {
        LOG.error("A fake flintlock host got {}", what, cause);
        alarms.offer(new AssertionError(what, cause));
        return Status.ABORTED.withDescription("The fake host got " + what);
    }

    /** Throws an {@code AssertionError} if any alarms were recorded, and clears them. */
    void raise(String endpoint) {
        List<AssertionError> raised = new ArrayList<>();
        alarms.drainTo(raised);
        if (!raised.isEmpty()) {
            AssertionError error = new AssertionError("The fake host " + endpoint + " got "
                    + raised.stream().map(Throwable::getMessage).distinct().collect(Collectors.joining("; and ")));
            raised.forEach(error::addSuppressed);
            throw error;
        }
    }
}
