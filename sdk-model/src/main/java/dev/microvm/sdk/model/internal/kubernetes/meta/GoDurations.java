package dev.microvm.sdk.model.internal.kubernetes.meta;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes durations such as {@code 1h30m}, as Go does. */
public final class GoDurations {
    private static final String NUMBER = "\\d++\\.?+\\d*+|\\.\\d++";
    private static final String UNIT = "ns|us|µs|μs|ms|s|m|h";
    private static final Pattern PART = Pattern.compile("(" + NUMBER + ")(" + UNIT + ")");
    private static final Pattern FIRST_BAD_UNIT =
            Pattern.compile("[-+]?+(?:(?:" + NUMBER + ")(?:" + UNIT + ")(?![^\\d.]))*+(?:" + NUMBER + ")([^\\d.]*+)");

    private GoDurations() {}

    public static Optional<Duration> parse(String text) {
        boolean negative = text.startsWith("-");
        String parts = negative || text.startsWith("+") ? text.substring(1) : text;
        if (parts.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(parts);
        do {
            if (!part.lookingAt()) {
                return Optional.empty();
            }
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(nanosIn(part.group(2)))));
            part.region(part.end(), parts.length());
        } while (part.regionStart() < parts.length());
        return nanos.toBigInteger().bitLength() >= Long.SIZE
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(negative ? -nanos.longValue() : nanos.longValue()));
    }

    /** Returns Go's message for text that {@link #parse} refuses. */
    public static String fault(String text) {
        Matcher fault = FIRST_BAD_UNIT.matcher(text);
        if (!fault.lookingAt()) {
            return "time: invalid duration " + GoText.quote(text);
        }
        String unit = fault.group(1);
        return "time: " + (unit.isEmpty() ? "missing unit" : "unknown unit " + GoText.quote(unit)) + " in duration "
                + GoText.quote(text);
    }

    /** Writes the form that Go writes, as in {@code 1h0m0s} and {@code 1.5ms}. */
    public static String format(Duration duration) {
        String sign = duration.isNegative() ? "-" : "";
        Duration length = duration.abs();
        long nanos = length.toNanosPart();
        if (length.toSeconds() == 0 && nanos > 0) {
            return sign
                    + (nanos < 1_000
                            ? nanos + "ns"
                            : nanos < 1_000_000 ? decimal(nanos, 3) + "µs" : decimal(nanos, 6) + "ms");
        }
        return sign
                + (length.toHours() > 0 ? length.toHours() + "h" : "")
                + (length.toMinutes() > 0 ? length.toMinutesPart() + "m" : "")
                + decimal(length.toSecondsPart() * 1_000_000_000L + nanos, 9) + "s";
    }

    private static String decimal(long digits, int places) {
        return BigDecimal.valueOf(digits, places).stripTrailingZeros().toPlainString();
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "h" -> 3_600_000_000_000L;
            case "m" -> 60_000_000_000L;
            case "s" -> 1_000_000_000L;
            case "ms" -> 1_000_000L;
            case "ns" -> 1L;
            default -> 1_000L;
        };
    }
}
