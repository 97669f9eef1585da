package dev.microvm.sdk.model.internal.codec;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** RFC 3339 times. The API server's own form, whole seconds in UTC, skips the JDK's slow general parser. */
final class TimeCodec implements Codec<Instant> {
    private static final String SERVER_FORM = "0000-00-00T00:00:00Z";

    @Override
    public @Nullable Instant decode(@Nullable Object raw) {
        if (!(raw instanceof String text)) {
            return null;
        }
        try {
            if (!hasServerForm(text)) {
                return OffsetDateTime.parse(text).toInstant();
            }
            return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
                    .atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19))
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            return null;
        }
    }

    @Override
    public Object encode(Instant value) {
        return value.toString();
    }

    @Override
    public boolean isExact(Instant decoded, Object raw) {
        return hasServerForm((String) raw) || encode(decoded).equals(raw);
    }

    private static boolean hasServerForm(String text) {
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
}
