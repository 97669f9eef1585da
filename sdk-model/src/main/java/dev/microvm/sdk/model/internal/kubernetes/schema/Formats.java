package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.kubernetes.meta.GoDurations;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The string formats that the server checks in a custom resource. It ignores all others. */
public final class Formats {
    private static final Set<String> CHECKED = Set.of(
            "bsonobjectid",
            "uri",
            "email",
            "hostname",
            "ipv4",
            "ipv6",
            "cidr",
            "mac",
            "uuid",
            "uuid3",
            "uuid4",
            "uuid5",
            "ssn",
            "hexcolor",
            "byte",
            "date",
            "duration",
            "datetime",
            "isbn",
            "isbn10",
            "isbn13",
            "creditcard",
            "rgbcolor",
            "password");

    private Formats() {}

    static boolean isChecked(String format) {
        return !format.isEmpty() && CHECKED.contains(format.replace("-", ""));
    }

    static boolean matches(String format, String text) {
        return switch (format.replace("-", "")) {
            case "bsonobjectid" -> text.matches("\\p{XDigit}{24}");
            case "uri" -> isUri(text);
            case "email" -> Shapes.EMAIL.matcher(text).matches();
            case "hostname" ->
                text.length() <= 255 && Shapes.HOSTNAME.matcher(text).matches();
            case "ipv4" -> text.contains(".") && IpAddress.parse(unpadded(text)).isPresent();
            case "ipv6" -> text.contains(":") && IpAddress.parse(text).isPresent();
            case "cidr" -> Cidr.parse(unpadded(text)).isPresent();
            case "mac" -> Shapes.MAC.matcher(text).matches();
            case "uuid" -> Shapes.UUID.matcher(text).matches();
            case "uuid3" -> isUuid(text, '3');
            case "uuid4" -> isUuid(text, '4');
            case "uuid5" -> isUuid(text, '5');
            case "ssn" -> text.matches("\\d{3}[- ]?\\d{2}[- ]?\\d{4}");
            case "hexcolor" -> text.matches("#?(\\p{XDigit}{3}){1,2}");
            case "byte" -> !text.isEmpty() && isBase64(text);
            case "date" -> isDate(text);
            case "duration" -> duration(text).isPresent();
            case "datetime" -> isDateTime(text);
            case "isbn" -> matches("isbn10", text) || matches("isbn13", text);
            case "isbn10" -> hasChecksum(text, "\\d{9}[\\dX]", 11, (place, digit) -> (place + 1) * digit);
            case "isbn13" -> hasChecksum(text, "\\d{13}", 10, (place, digit) -> place % 2 == 0 ? digit : 3 * digit);
            case "creditcard" ->
                hasChecksum(
                        text,
                        "[2-6]\\d{12,15}",
                        10,
                        (place, digit) -> place % 2 == 0 ? digit : digit * 2 % 10 + digit / 5);
            case "rgbcolor" ->
                text.matches("rgb\\((\\s*(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)\\s*(,(?!\\))|(?=\\)))){3}\\)");
            default -> true;
        };
    }

    /** Reads a duration as Go writes it, or in words such as {@code 3 days}. */
    static Optional<Duration> duration(String text) {
        Optional<Duration> total = GoDurations.parse(text);
        if (total.isPresent()) {
            return total;
        }
        for (Matcher part = Shapes.SPAN.matcher(text.toLowerCase(Locale.ROOT)); part.find(); ) {
            Duration unit = unit(part.group(2));
            if (!unit.isZero()) {
                total = Optional.of(total.orElse(Duration.ZERO).plus(unit.multipliedBy(Long.parseLong(part.group(1)))));
            }
        }
        return total;
    }

    private static Duration unit(String word) {
        List<String> names = List.of(
                "ns|nano.*",
                "[uµ]s|micro.*",
                "ms|milli.*",
                "s|sec.*",
                "m|min.*",
                "hr?|hour.*",
                "d|day.*",
                "wk?|week.*");
        long[] factors = {1, 1000, 1000, 1000, 60, 60, 24, 7};
        long nanos = 1;
        for (int i = 0; i < factors.length; i++) {
            nanos *= factors[i];
            if (word.matches(names.get(i))) {
                return Duration.ofNanos(nanos);
            }
        }
        return Duration.ZERO;
    }

    /** Tells whether text is padded standard base64. */
    static boolean isBase64(String text) {
        return text.length() % 4 == 0 && Shapes.BASE64.matcher(text).matches();
    }

    /** Returns base64 as Go writes it after reading it, if Go can read it. */
    public static Optional<String> standardBase64(String text) {
        return Optional.of(text.replace("\n", "").replace("\r", ""))
                .filter(Formats::isBase64)
                .map(joined ->
                        Base64.getEncoder().encodeToString(Base64.getDecoder().decode(joined)));
    }

    /** Drops the leading zeros of each number, which the server forgives in these formats. */
    private static String unpadded(String address) {
        return address.replaceAll("(^|[.:])0+(?=\\p{XDigit})", "$1");
    }

    /** Tells whether text is an absolute URI or an absolute path. */
    static boolean isUri(String text) {
        return Shapes.URI.matcher(text).matches();
    }

    /** Weighs each digit by its place from the right, and tells whether the sum divides evenly. */
    private static boolean hasChecksum(String text, String shape, int modulus, IntBinaryOperator weigh) {
        String digits = text.replaceAll("[\\s-]", "");
        return digits.matches(shape)
                && IntStream.range(0, digits.length())
                                        .map(place -> weigh.applyAsInt(
                                                place,
                                                "0123456789X".indexOf(digits.charAt(digits.length() - 1 - place))))
                                        .sum()
                                % modulus
                        == 0;
    }

    private static boolean isUuid(String text, char version) {
        String digits = text.replace("-", "");
        return Shapes.UUID.matcher(text).matches()
                && digits.charAt(12) == version
                && (version == '3' || "89abAB".indexOf(digits.charAt(16)) >= 0);
    }

    private static boolean isDate(String text) {
        try {
            return LocalDate.parse(text).toString().length() == 10;
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    /**
     * Checks a date-time. This is looser than for metadata: the server accepts lower case here, and any character
     * before a fraction.
     */
    private static boolean isDateTime(String text) {
        return Shapes.DATE_TIME.matcher(text).matches() && isDate(text.substring(0, 10));
    }

    /** Holds the patterns, so that they are compiled only on first use. Most programs never need them. */
    private static final class Shapes {
        static final String HOST_LABEL = "[\\p{L}\\p{S}0-9]([-\\p{L}\\p{S}0-9]{0,61}[\\p{L}\\p{S}0-9])?";
        static final String ADDRESS = "[^\\s@<>(),;:\"]++@[^\\s@<>(),;:\"]++";
        static final Pattern HOSTNAME = Pattern.compile(HOST_LABEL + "|(" + HOST_LABEL + "\\.)+\\p{L}{2,63}");
        static final Pattern EMAIL = Pattern.compile(ADDRESS + "|[^<>@]*+<" + ADDRESS + ">");
        static final Pattern URI = Pattern.compile(
                "\\*|/\\P{Cntrl}*+|[A-Za-z][-+.A-Za-z0-9]*+:(//[^/ \\p{Cntrl}]*+([/?]\\P{Cntrl}*+)?|(?!//)\\P{Cntrl}*+)");
        static final Pattern MAC = Pattern.compile("\\p{XDigit}{2}([:-])\\p{XDigit}{2}((\\1\\p{XDigit}{2}){4}"
                + "|(\\1\\p{XDigit}{2}){6}|(\\1\\p{XDigit}{2}){18})|\\p{XDigit}{4}(\\.\\p{XDigit}{4}){2,3}");
        static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");
        static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+={0,2}");
        static final Pattern SPAN = Pattern.compile("(\\d{1,9})\\s*+([a-zµ]++)");
        static final Pattern DATE_TIME =
                Pattern.compile("(?i).{10}t([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(.\\d++)?(z|[+-]\\d\\d:\\d\\d)");
    }
}
