package dev.microvm.sdk.testing.internal.apiserver.table;

import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Duration;
import java.time.Instant;

/** Formats an age as kubectl shows it: two or three digits, in one or two units. */
public final class Ages {
    private static final long MINUTE = 60;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long YEAR = 365 * DAY;

    private Ages() {}

    public static String since(String timestamp, Instant now) {
        return Timestamps.parse(timestamp)
                .map(time -> format(Duration.between(time, now).toSeconds()))
                .orElse(timestamp.isEmpty() ? "<unknown>" : "<invalid>");
    }

    private static String format(long seconds) {
        if (seconds < 2 * MINUTE) {
            return seconds < -1 ? "<invalid>" : Math.max(0, seconds) + "s";
        } else if (seconds < 3 * HOUR) {
            return seconds / MINUTE + "m" + rest(seconds < 10 * MINUTE, seconds % MINUTE, "s");
        } else if (seconds < 2 * DAY) {
            return seconds / HOUR + "h" + rest(seconds < 8 * HOUR, seconds % HOUR / MINUTE, "m");
        } else if (seconds < 2 * YEAR) {
            return seconds / DAY + "d" + rest(seconds < 8 * DAY, seconds % DAY / HOUR, "h");
        }
        return seconds / YEAR + "y" + rest(seconds < 8 * YEAR, seconds % YEAR / DAY, "d");
    }

    private static String rest(boolean shown, long amount, String unit) {
        return shown && amount > 0 ? amount + unit : "";
    }
}
