package dev.microvm.sdk.model.internal.kubernetes.meta;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads and writes the RFC 3339 times of Kubernetes objects. */
public final class Timestamps {
    private static final String SERVER_FORM = "0000-00-00T00:00:00Z";
    private static final Pattern SHAPE =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)");

    private Timestamps() {}

    /** Reads a time. The API server's own form skips the JDK's slow general parser. */
    public static Optional<Instant> parse(String text) {
        try {
            if (hasServerForm(text)) {
                return Optional.of(LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
                        .atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19))
                        .toInstant(ZoneOffset.UTC));
            }
            return SHAPE.matcher(text).matches()
                    ? Optional.of(OffsetDateTime.parse(text).toInstant())
                    : Optional.empty();
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Tells whether text has the shape that {@link #format} writes. */
    public static boolean hasServerForm(String text) {
        if (text.length() != SERVER_FORM.length()) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char actual = text.charAt(i);
            char wanted = SERVER_FORM.charAt(i);
            if (wanted == '0' ? actual < '0' || actual > '9' : actual != wanted) {
                return false;
            }
        }
        return true;
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    /** Writes whole seconds in UTC. */
    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Writes six decimals in UTC, as a Lease has them. */
    public static String formatMicros(Instant time) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
                .format(time.atOffset(ZoneOffset.UTC));
    }
}
