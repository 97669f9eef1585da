package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every rule of flintlock's, for the validator, the client and the fake host alike. */
public final class HostRules {
    /** All rules. Those that reject a spec are in the order in which the daemon checks them. */
    public static final List<HostRule> ALL = Stream.of(
                    NameRules.RULES,
                    FieldRules.BOOT,
                    InterfaceRules.FIELDS,
                    VolumeRules.FIELDS,
                    ProviderRules.RULES,
                    MetadataRules.RULES,
                    ImageRules.RULES,
                    VolumeRules.LATER,
                    InterfaceRules.LATER,
                    HypervisorRules.RULES)
            .flatMap(List::stream)
            .toList();

    private HostRules() {}

    /**
     * Returns every problem of a spec.
     *
     * @param defaultProvider the host's default. If it is unknown and the spec names none, the rules of both providers
     *     apply, and their problems are not {@linkplain HostProblem#isCertain certain}.
     */
    public static List<HostProblem> check(MicrovmSpec spec, Optional<VmProvider> defaultProvider) {
        Optional<VmProvider> provider =
                spec.provider().filter(named -> !named.value().isEmpty()).or(() -> defaultProvider);
        List<HostProblem> problems = new ArrayList<>();
        for (HostRule rule : ALL) {
            VmProvider only = rule.provider();
            if (only == null || provider.isEmpty() || provider.get().equals(only)) {
                rule.check()
                        .run(
                                spec,
                                (field, message, daemonText, caveat) -> problems.add(new HostProblem(
                                        rule, field, message, condition(rule, provider, caveat), daemonText)));
            }
        }
        return List.copyOf(problems);
    }

    private static String condition(HostRule rule, Optional<VmProvider> provider, String caveat) {
        boolean dependsOnDefault = rule.provider() != null && provider.isEmpty();
        return Stream.of(
                        dependsOnDefault ? "the host's default provider is " + rule.provider() : "",
                        rule.caveat(),
                        caveat)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" and "));
    }
}
