package dev.microvm.sdk.model.internal.support.time;

import dev.microvm.sdk.model.error.MicrovmException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Exponential backoff with a cap. Each pause is drawn at random from the upper half of its range, so that clients which
 * failed together do not retry together.
 *
 * @param first the longest pause after the first attempt
 * @param longest the bound on every pause
 */
public record Backoff(Duration first, Duration longest) {
    /** Returns the pause that follows an attempt, counting from 1. */
    public Duration after(int attempt) {
        double ceiling = Math.min((double) longest.toNanos(), Math.scalb((double) first.toNanos(), attempt - 1));
        return Duration.ofNanos((long) (ceiling * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }

    /**
     * Blocks for a time.
     *
     * @param activity what the caller is doing, as in "waiting for lab"
     * @throws MicrovmException if the thread is interrupted, whose flag then stays set
     */
    public static void pause(Duration time, String activity) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, activity);
        }
    }
}
