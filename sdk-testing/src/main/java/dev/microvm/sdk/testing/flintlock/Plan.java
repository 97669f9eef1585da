package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.host.DaemonText;
import dev.microvm.sdk.model.internal.host.FieldRules;
import dev.microvm.sdk.model.internal.host.HostProblem;
import dev.microvm.sdk.model.internal.host.HostRule;
import dev.microvm.sdk.model.internal.host.HostRules;
import dev.microvm.sdk.model.internal.host.ImageRules;
import dev.microvm.sdk.model.internal.host.NameRules;
import io.grpc.Status;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A create request that the daemon accepts, and what will come of it.
 *
 * @param spec as it was asked for, with the host's defaults
 * @param mark the client's mark, which {@code spec} does not show, or an empty string
 */
record Plan(MicrovmSpec spec, String mark, VmProvider provider, List<HostProblem> problems) {

    /** Runs the daemon's checks in its order, and throws its answer to the first that fails. */
    static Plan accept(TypesProto.MicroVMSpec request, HostSettings host, Alarms alarms) {
        MicrovmSpec asked = SpecMapping.fromProto(request);
        MicrovmSpec spec = host.recent ? asked : asked.withCpuConfig(Optional.empty());
        VmProvider provider = spec.provider().orElse(host.defaultProvider);
        if (!spec.id().isEmpty()
                && request.getInterfacesList().stream()
                        .anyMatch(
                                nic -> nic.hasOverrides() && !nic.getOverrides().hasBridgeName())) {
            throw alarms.add(
                            "a request that crashes flintlockd: an interface has overrides without a bridge_name", null)
                    .asRuntimeException();
        }
        Plan plan = new Plan(
                spec,
                request.getMetadataOrDefault(SpecMapping.REQUEST_MARK, ""),
                provider,
                HostRules.check(spec, Optional.of(provider)).stream()
                        .filter(problem -> host.recent || !problem.rule().recentOnly())
                        .toList());
        Optional<String> refusal = DaemonText.refusal(plan.problems());
        if (!host.providers.contains(provider)
                && refusal.filter(DaemonText::precedesProvider).isEmpty()) {
            refusal = Optional.of(DaemonText.noProvider(provider));
        }
        if (refusal.isPresent()) {
            throw Status.UNKNOWN.withDescription(refusal.get()).asRuntimeException();
        }
        if (plan.breaks(FieldRules.EMPTY_KERNEL)) {
            throw alarms.add("a request that crashes flintlockd now and at every restart: the kernel is empty", null)
                    .asRuntimeException();
        }
        if (plan.isUnreadable()) {
            alarms.add("a request that spoils flintlockd's store: the id or the namespace has a '/'", null);
        }
        return plan;
    }

    /** Tells whether the daemon can store the microVM and never read it back. */
    boolean isUnreadable() {
        return breaks(NameRules.SLASH);
    }

    boolean canStart(Set<String> missingImages) {
        return !has(HostRule.Effect.FAILS)
                && Collections.disjoint(ImageRules.images(spec).values(), missingImages);
    }

    boolean guestWorks() {
        // An old host accepts an initrd without a filename, and the hypervisor exits.
        return !has(HostRule.Effect.BROKEN_GUEST)
                && spec.initrd().filter(initrd -> initrd.filename().isEmpty()).isEmpty();
    }

    private boolean has(HostRule.Effect effect) {
        return problems.stream().anyMatch(problem -> problem.rule().effect() == effect);
    }

    private boolean breaks(HostRule rule) {
        return problems.stream().anyMatch(problem -> problem.rule().id().equals(rule.id()));
    }
}
