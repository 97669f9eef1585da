package dev.microvm.sdk.model.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * kubectl's rules for what a scalar means. They are YAML 1.1 without base-60 numbers and dates, so {@code no} is false
 * and {@code 0755} is 493, while a MAC address stays text.
 */
public final class Scalars {
    static final String TAG_PREFIX = "tag:yaml.org,2002:";

    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}++)|0[bB]([01]++)|0[oO]?([0-7]++)|(0|[1-9]\\d*+))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");
    private static final Pattern STRAY_UNDERSCORE = Pattern.compile("\\D_|_(\\D|$)");
    private static final Pattern SIGN_AFTER_PREFIX = Pattern.compile("^0b([-+])");

    /** No number that fits a double needs more characters, unless it is padded. */
    private static final int LONGEST_NUMBER = 400;

    private Scalars() {}

    static @Nullable Object read(String text, @Nullable String tag, boolean plain, int line) {
        if (tag == null && !plain) {
            return text;
        }
        Object value = tag == null ? wholeIfPossible(resolve(text)) : tagged(text, tag, line);
        if (value instanceof Double number && !Double.isFinite(number)) {
            throw new MalformedYamlException(line, "JSON has no infinity and no NaN; put the value in quotes");
        }
        return value;
    }

    /** Returns what text without quotes or a tag stands for. */
    static @Nullable Object resolve(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> null;
            case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" -> true;
            case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" -> false;
            case ".nan", ".NaN", ".NAN" -> Double.NaN;
            case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> Double.POSITIVE_INFINITY;
            case "-.inf", "-.Inf", "-.INF" -> Double.NEGATIVE_INFINITY;
            default -> "+-.0123456789".indexOf(text.charAt(0)) >= 0 ? numberOrText(text) : text;
        };
    }

    /** kubectl sends {@code 2.0} as {@code 2}. */
    public static @Nullable Object wholeIfPossible(@Nullable Object value) {
        if (value instanceof Double number && number == Math.rint(number) && Math.abs(number) < 0x1p63) {
            return number.longValue();
        }
        return value;
    }

    private static Object numberOrText(String text) {
        if (text.length() > LONGEST_NUMBER
                || (text.startsWith(".") && STRAY_UNDERSCORE.matcher(text).find())) {
            return text;
        }
        // Go also takes a sign after the binary prefix.
        String digits = SIGN_AFTER_PREFIX.matcher(text.replace("_", "")).replaceFirst("$10b");
        Matcher integer = INTEGER.matcher(digits);
        for (int group = 2; group < RADIX_OF_GROUP.length && integer.matches(); group++) {
            if (integer.group(group) != null) {
                BigInteger number = new BigInteger(integer.group(1) + integer.group(group), RADIX_OF_GROUP[group]);
                if (number.bitLength() < Long.SIZE) {
                    return number.longValue();
                }
                if (number.signum() > 0 && number.bitLength() == Long.SIZE) {
                    return number.doubleValue();
                }
            }
        }
        if (DECIMAL.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits))) {
            return Double.parseDouble(digits);
        }
        return text;
    }

    private static @Nullable Object tagged(String text, String tag, int line) {
        String type = tag.startsWith(TAG_PREFIX) ? tag.substring(TAG_PREFIX.length()) : "";
        Object value = resolve(text);
        boolean fits = switch (type) {
            case "null" -> value == null;
            case "bool" -> value instanceof Boolean;
            case "int" -> value instanceof Long;
            case "float" -> value instanceof Number;
            default -> true;
        };
        if (!fits) {
            throw new MalformedYamlException(line, "the value does not fit its tag !!" + type);
        }
        return switch (type) {
            case "null", "bool", "int" -> value;
            case "float" -> ((Number) requireNonNull(value)).doubleValue();
            case "binary" -> binary(text, line);
            default -> text;
        };
    }

    private static String binary(String base64, int line) {
        try {
            return new String(Base64.getDecoder().decode(base64.replaceAll("\\s", "")), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new MalformedYamlException(line, "a !!binary value must be base64");
        }
    }
}
