package dev.microvm.sdk.flintlock.internal.wire;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** The form of a microVM's uid: 48 bits of time and 80 random bits, as 26 characters that sort by age. */
public final class Ulid {
    private static final String ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final Pattern FORM = Pattern.compile("[0-7][" + ALPHABET + "]{25}");
    private static final int TIME_LENGTH = 10;

    private Ulid() {}

    /** Returns when a uid was made, unless it is not a ULID. */
    public static Optional<Instant> time(String uid) {
        if (!FORM.matcher(uid).matches()) {
            return Optional.empty();
        }
        long millis = 0;
        for (int i = 0; i < TIME_LENGTH; i++) {
            millis = millis << 5 | ALPHABET.indexOf(uid.charAt(i));
        }
        return Optional.of(Instant.ofEpochMilli(millis));
    }

    /** Returns the ULID of a time and the low 40 bits of two numbers. */
    public static String of(Instant time, long high, long low) {
        return digits(time.toEpochMilli(), TIME_LENGTH) + digits(high, 8) + digits(low, 8);
    }

    private static String digits(long value, int length) {
        StringBuilder text = new StringBuilder(length);
        for (int shift = 5 * (length - 1); shift >= 0; shift -= 5) {
            text.append(ALPHABET.charAt((int) (value >>> shift) & 31));
        }
        return text.toString();
    }
}
