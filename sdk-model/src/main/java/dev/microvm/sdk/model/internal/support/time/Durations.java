package dev.microvm.sdk.model.internal.support.time;

import java.time.Duration;

/** Formats durations for messages. */
public final class Durations {
    private Durations() {}

    /** Returns the two largest units, as in {@code 250ms}, {@code 5m} or {@code 1h30m}. */
    public static String format(Duration time) {
        if (time.toDays() > 0) {
            return units(time.toDays(), "d", time.toHoursPart(), "h");
        }
        if (time.toHours() > 0) {
            return units(time.toHours(), "h", time.toMinutesPart(), "m");
        }
        if (time.toMinutes() > 0) {
            return units(time.toMinutes(), "m", time.toSecondsPart(), "s");
        }
        return time.toMillis() > 0 && time.toSeconds() == 0
                ? time.toMillis() + "ms"
                : Math.max(0, time.toSeconds()) + "s";
    }

    private static String units(long large, String largeUnit, int small, String smallUnit) {
        return large + largeUnit + (small == 0 ? "" : small + smallUnit);
    }
}
