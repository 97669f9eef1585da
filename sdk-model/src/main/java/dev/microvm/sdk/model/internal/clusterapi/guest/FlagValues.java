package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.kubernetes.meta.GoDurations;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks whether the Kubernetes programs can parse a flag's value. */
final class FlagValues {
    private static final Pattern BOOL = Pattern.compile("[01tfTF]|true|false|True|False|TRUE|FALSE");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(0|[1-9]\\d*+)");

    /** Go also reads other bases, and digits in groups. */
    private static final Pattern OTHER_INTEGER =
            Pattern.compile("[+-]?(0[0-7_]++|0[xXoObB][\\p{XDigit}_]++|[1-9]\\d*+_[\\d_]*+)");

    private static final Pattern FLOAT =
            Pattern.compile("(?i)[+-]?((\\d++\\.?\\d*+|\\.\\d++)(e[+-]?\\d++)?|inf|infinity|nan|0x.*)");

    /** These two flags have the same type as other maps, but a different separator between key and value. */
    private static final Set<String> THRESHOLDS = Set.of("eviction-hard", "eviction-soft");

    private FlagValues() {}

    /** Returns a description of the values that the flag accepts, or empty if this value is valid. */
    static Optional<String> expected(String name, String type, String value) {
        if (name.equals(Flags.GATES)) {
            // The API server's gates may have a component prefix, which does not affect this check.
            return unless(
                    pairs(value).allMatch(pair -> pair.size() == 2 && isBool(pair.get(1))),
                    "Name=true or Name=false, with commas between them");
        }
        return switch (type) {
            case "bool" -> unless(isBool(value), "true or false");
            case "int32" -> unless(isInteger(value, 31), "a whole number of 32 bits");
            case "int64" -> unless(isInteger(value, 63), "a whole number");
            case "float" -> unless(FLOAT.matcher(value).matches(), "a number");
            case "duration" ->
                unless(GoDurations.parse(value).isPresent(), "a time with its unit, such as 30s, 5m or 24h");
            case "ip" -> unless(value.isEmpty() || KubeadmConfigRules.isAddress(value.strip()), "an IP address");
            case "pairs" ->
                THRESHOLDS.contains(name)
                        ? unless(
                                items(value).allMatch(item -> item.contains("<")),
                                "thresholds such as memory.available<100Mi, with commas between them")
                        : unless(
                                name.equals("node-labels") || pairs(value).allMatch(pair -> pair.size() == 2),
                                "key=value, with commas between them");
            default -> Optional.empty();
        };
    }

    static Stream<String> items(String value) {
        return Stream.of(value.split(",", -1)).filter(item -> !item.isEmpty());
    }

    /** Returns each item's key and, if it has one, its value. */
    static Stream<List<String>> pairs(String value) {
        return items(value)
                .map(item -> Stream.of(item.split("=", 2)).map(String::strip).toList());
    }

    private static Optional<String> unless(boolean isValid, String expected) {
        return isValid ? Optional.empty() : Optional.of(expected);
    }

    private static boolean isBool(String value) {
        return BOOL.matcher(value).matches();
    }

    private static boolean isInteger(String value, int bits) {
        return DECIMAL.matcher(value).matches()
                ? value.length() <= 20 && new BigInteger(value).bitLength() <= bits
                : OTHER_INTEGER.matcher(value).matches();
    }
}
