package dev.microvm.sdk.model.internal.host;

import static dev.microvm.sdk.model.internal.host.HostRule.Effect.HARMS_HOST;
import static dev.microvm.sdk.model.internal.host.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The rules for a microVM's id and namespace. */
public final class NameRules {
    private static final Pattern FILTER_SYNTAX = Pattern.compile("[\",\\s]");

    public static final HostRule SLASH = HostRule.of(
            "name-slash",
            HARMS_HOST,
            "An id or namespace has no slash.",
            (spec, found) -> names(spec).forEach((field, name) -> {
                if (name.contains("/")) {
                    found.add(
                            field, "must not contain '/': the host could never again read, list or delete the microVM");
                }
            }));

    static final List<HostRule> RULES = List.of(
            HostRule.of("id-required", REFUSED, "A microVM has an id.", (spec, found) -> {
                if (spec.id().isEmpty()) {
                    found.add("id", "is required", DaemonText.NAME_REQUIRED);
                }
            }),
            SLASH);

    /** The daemon gets this far only after its other checks, when it searches its store for the name. */
    static final HostRule SYNTAX = HostRule.of(
            "name-syntax",
            REFUSED,
            "An id or namespace has no quote, comma or space.",
            (spec, found) -> names(spec).forEach((field, name) -> {
                if (FILTER_SYNTAX.matcher(name).find()) {
                    found.add(
                            field,
                            "must not contain a quote, a comma or white space",
                            "creating microvm: checking to see if spec exists: filters: parse error: invalid argument");
                }
            }));

    private NameRules() {}

    private static Map<String, String> names(MicrovmSpec spec) {
        return new TreeMap<>(Map.of("id", spec.id(), "namespace", spec.namespace()));
    }
}
