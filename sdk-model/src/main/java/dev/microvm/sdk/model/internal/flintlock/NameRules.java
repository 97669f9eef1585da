package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.HARMS_HOST;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The rules for a microVM's id and namespace. The daemon checks neither. It puts them unescaped into containerd's
 * filters, into a gRPC header and into the names of folders.
 */
public final class NameRules {
    private static final int LONGEST_FOLDER_NAME = 255;

    /** The escapes that containerd's filters take between quotes, which are Go's. */
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:[abfnrtv\\\\\"]|[0-3][0-7]{2}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8})");

    private static final Pattern BREAKS_QUOTES = Pattern.compile("[\"\\\\\\n\\x00]");
    private static final Pattern SEPARATOR = Pattern.compile("[,\\p{IsWhite_Space}]");
    private static final Pattern NOT_PRINTABLE = Pattern.compile("\\P{Print}");

    public static final HostRule SLASH = HostRule.of(
            "name-slash",
            HARMS_HOST,
            "An id or namespace has no slash.",
            each(
                    name -> name.contains("/"),
                    "must not contain '/': the host could never again read, list or delete the microVM"));

    /** The daemon stores a name with a backslash literally, but then searches for its unescaped form. */
    public static final HostRule BACKSLASH = HostRule.of(
            "name-backslash",
            HARMS_HOST,
            "An id or namespace has no backslash.",
            each(
                    name -> name.contains("\\") && !breaksFilter(name),
                    "must not contain a backslash: the host would try for ever to find the microVM, and could never delete it"));

    public static final HostRule LENGTH = HostRule.of(
            "name-length",
            HARMS_HOST,
            "An id or namespace has at most 255 characters.",
            each(
                    name -> name.length() > LONGEST_FOLDER_NAME,
                    "must have at most 255 characters: the host could neither start nor delete the microVM"));

    static final List<HostRule> RULES = List.of(
            HostRule.of("id-required", REFUSED, "A microVM has an id.", (spec, found) -> {
                if (spec.id().isEmpty()) {
                    found.add("id", "is required", DaemonText.NAME_REQUIRED);
                }
            }),
            SLASH,
            BACKSLASH,
            LENGTH);

    /** The daemon hits this error only after its other checks, when it uses its store. */
    static final HostRule SYNTAX = HostRule.of(
            "name-syntax",
            REFUSED,
            "An id or namespace is printable ASCII with no quote, comma or space.",
            (spec, found) -> names(spec).forEach((field, name) -> {
                String message = "must be printable ASCII with no quote, backslash, comma or space";
                if (breaksFilter(name)) {
                    found.add(field, message, DaemonText.searchFailed(spec.id()));
                } else if (SEPARATOR.matcher(name).find()) {
                    found.add(field, message, DaemonText.LEASE_FILTER);
                } else if (NOT_PRINTABLE.matcher(name).find()) {
                    found.add(field, message, DaemonText.LEASE_HEADER);
                }
            }));

    private NameRules() {}

    /** Tells whether containerd cannot parse a filter that has this text between quotes. */
    public static boolean breaksFilter(String text) {
        return BREAKS_QUOTES.matcher(ESCAPE.matcher(text).replaceAll("")).find();
    }

    private static HostRule.Check each(Predicate<String> isWrong, String message) {
        return (spec, found) -> names(spec).forEach((field, name) -> {
            if (isWrong.test(name)) {
                found.add(field, message);
            }
        });
    }

    private static Map<String, String> names(MicrovmSpec spec) {
        return new TreeMap<>(Map.of("id", spec.id(), "namespace", spec.namespace()));
    }
}
