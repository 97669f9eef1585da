package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.flintlock.Additions;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.model.internal.flintlock.HostProblem;
import dev.microvm.sdk.model.internal.flintlock.HostRule;
import dev.microvm.sdk.model.internal.flintlock.HostRules;
import dev.microvm.sdk.model.internal.flintlock.Macs;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A spec that has been normalized, marked and validated for one create. Every attempt of that create sends it
 * unchanged.
 *
 * @param mark the random value in the spec's metadata by which its microVM is found after a lost reply
 * @param warnings what may go wrong, depending on the host or the guest
 */
record Outgoing(MicrovmSpec spec, String mark, List<Violation> warnings) {
    /**
     * This is a {@link SecureRandom} because a generator seeded by the clock could give two processes the same MAC
     * addresses.
     */
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * Prepares a user's spec.
     *
     * @throws InvalidException if it would harm a host, or no host could run it
     */
    static Outgoing of(MicrovmSpec given) {
        String mark = GuestData.encode(UUID.randomUUID().toString());
        // Add the mark before validating, because it counts towards the size of the metadata.
        Map<String, String> metadata = new LinkedHashMap<>(given.metadata());
        metadata.put(SpecMapping.REQUEST_MARK, mark);
        MicrovmSpec spec = repaired(given).withMetadata(metadata);
        List<Violation> violations = new ArrayList<>();
        List<Violation> warnings = new ArrayList<>();
        for (HostProblem problem : HostRules.check(spec, Optional.empty())) {
            if (isFatal(problem)) {
                violations.add(problem.toViolation());
            } else if (problem.rule().effect() != HostRule.Effect.REFUSED) {
                // Problems that make some hosts refuse the spec need no warning: such a host returns its own error.
                warnings.add(problem.toViolation());
            }
        }
        if (!violations.isEmpty()) {
            throw new InvalidException(
                    "MicroVM " + name(spec) + " is invalid: " + Summaries.join(violations), violations);
        }
        return new Outgoing(spec, mark, List.copyOf(warnings));
    }

    static String name(MicrovmSpec spec) {
        return spec.namespace() + "/" + spec.id();
    }

    private static MicrovmSpec repaired(MicrovmSpec given) {
        // Apply the host's default here too, because a search with an empty namespace would cover all namespaces.
        MicrovmSpec spec = given.namespace().isEmpty() ? given.withNamespace("default") : given;
        return Macs.fillIn(
                spec.withNetworkInterfaces(spec.networkInterfaces().stream()
                        .filter(nic -> !Additions.isMetadataInterface(nic))
                        .map(nic -> nic.withGuestMac(nic.guestMac().map(Macs::withColons)))
                        .toList()),
                RANDOM);
    }

    private static boolean isFatal(HostProblem problem) {
        return switch (problem.rule().effect()) {
            case HARMS_HOST -> true;
            case REFUSED, FAILS, EXITS -> problem.isCertain();
            case BROKEN_GUEST, AT_RISK -> false;
        };
    }
}
