package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.flintlock.DaemonText;
import dev.microvm.sdk.model.internal.flintlock.FieldRules;
import dev.microvm.sdk.model.internal.flintlock.HostProblem;
import dev.microvm.sdk.model.internal.flintlock.HostRule;
import dev.microvm.sdk.model.internal.flintlock.HostRules;
import dev.microvm.sdk.model.internal.flintlock.ImageRules;
import dev.microvm.sdk.model.internal.flintlock.Macs;
import dev.microvm.sdk.model.internal.flintlock.MetadataRules;
import dev.microvm.sdk.model.internal.flintlock.NameRules;
import io.grpc.Status;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A create request that the daemon accepts, and its predicted outcome.
 *
 * @param spec as it was asked for, with the host's defaults
 * @param mark the client's mark, which {@code spec} does not show, or an empty string
 * @param problems those that the spec has on this host
 * @param exits whether the hypervisor exits as soon as it is started
 * @param addresses a key for each interface, which is equal for interfaces that have one MAC address on one bridge
 */
record Plan(
        MicrovmSpec spec,
        String mark,
        VmProvider provider,
        List<HostProblem> problems,
        boolean exits,
        Set<List<String>> addresses) {

    private static final Map<HostRule, String> HARMS = Map.of(
            FieldRules.EMPTY_KERNEL, "crashes flintlockd now and at every restart: the kernel is empty",
            NameRules.SLASH, "spoils flintlockd's store: the id or the namespace has a '/'",
            NameRules.BACKSLASH, "makes flintlockd spin for ever: the id or the namespace has a backslash",
            NameRules.LENGTH, "flintlockd can neither start nor delete: the id or the namespace is too long",
            MetadataRules.MOUNTS, "stops flintlockd's only worker: the mounts in vendor-data do not fit the volumes");

    /** Runs the daemon's checks in its order, and throws its answer to the first that fails. */
    static Plan accept(TypesProto.MicroVMSpec request, HostSettings host, Alarms alarms) {
        MicrovmSpec asked = SpecMapping.fromProto(request);
        MicrovmSpec spec = host.recent ? asked : asked.withCpuConfig(Optional.empty());
        VmProvider provider = spec.provider().orElse(host.defaultProvider);
        if (!spec.id().isEmpty()
                && request.getInterfacesList().stream()
                        .anyMatch(
                                nic -> nic.hasOverrides() && !nic.getOverrides().hasBridgeName())) {
            Status alarm = alarms.add(
                    "a request that crashes flintlockd: an interface has overrides without a bridge_name", null);
            throw Status.UNAVAILABLE.withDescription(alarm.getDescription()).asRuntimeException();
        }
        List<HostProblem> all = HostRules.check(spec.withMetadata(request.getMetadataMap()), Optional.of(provider));
        HostRule.Releases others = host.recent ? HostRule.Releases.OLD : HostRule.Releases.RECENT;
        List<HostProblem> problems = all.stream()
                .filter(problem -> problem.rule().releases() != others)
                .toList();
        Optional<String> refusal = DaemonText.refusal(problems);
        if (!host.providers.contains(provider)
                && refusal.filter(DaemonText::precedesProvider).isEmpty()) {
            refusal = Optional.of(DaemonText.noProvider(provider));
        }
        if (refusal.isPresent()) {
            throw Status.UNKNOWN.withDescription(refusal.get()).asRuntimeException();
        }
        problems.stream()
                .map(problem -> HARMS.get(problem.rule()))
                .filter(Objects::nonNull)
                .forEach(harm -> alarms.add("a request that " + harm, null));
        // If recent hosts are certain to refuse a spec, old hosts accept it but cannot boot it.
        boolean exits = problems.stream().anyMatch(problem -> problem.rule().effect() == HostRule.Effect.EXITS)
                || all.stream().anyMatch(problem -> problem.rule().releases() == others && problem.isCertain());
        return new Plan(
                spec,
                request.getMetadataOrDefault(SpecMapping.REQUEST_MARK, ""),
                provider,
                problems,
                exits || lacksBootFile(spec, provider, host),
                addresses(spec, provider));
    }

    private static boolean lacksBootFile(MicrovmSpec spec, VmProvider provider, HostSettings host) {
        return host.lacks(spec.kernel().image(), spec.kernel().filename())
                || (provider.equals(VmProvider.FIRECRACKER)
                        && spec.initrd()
                                .filter(initrd -> host.lacks(initrd.image(), initrd.filename()))
                                .isPresent());
    }

    /**
     * Returns keys that are equal if MAC addresses collide. Without an address in the spec, a Firecracker guest derives
     * one from its image, and Cloud Hypervisor makes a random one.
     */
    private static Set<List<String>> addresses(MicrovmSpec spec, VmProvider provider) {
        String image = spec.rootVolume().flatMap(VolumeSpec::image).orElse("");
        return spec.networkInterfaces().stream()
                .filter(nic -> !Macs.of(nic).isEmpty() || provider.equals(VmProvider.FIRECRACKER))
                .map(nic -> List.of(
                        nic.bridge().orElse(""),
                        Macs.of(nic).isEmpty() ? image + " " + nic.deviceId() : Macs.digits(Macs.of(nic))))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Tells whether the daemon would store the microVM but be unable to read it back. */
    boolean isUnreadable() {
        return breaks(NameRules.SLASH);
    }

    /** Tells whether the daemon's worker never finds the microVM, to start it or to delete it. */
    boolean isLostToWorker() {
        return isUnreadable() || breaks(NameRules.BACKSLASH);
    }

    /**
     * Tells whether this microVM stops the daemon's worker, so that no other microVM is started or deleted afterwards.
     */
    boolean stopsWorker() {
        return breaks(FieldRules.EMPTY_KERNEL) || breaks(MetadataRules.MOUNTS);
    }

    /** Tells whether the microVM's folder can exist. If not, each attempt to start or to delete it fails. */
    boolean hasUsableFolder() {
        return !breaks(NameRules.LENGTH);
    }

    boolean canStart(HostSettings host) {
        return !has(HostRule.Effect.FAILS)
                && hasUsableFolder()
                && Collections.disjoint(ImageRules.images(spec).values(), host.missingImages)
                && spec.networkInterfaces().stream()
                        .allMatch(nic -> nic.type().equals(DeviceType.MACVTAP)
                                ? host.hasParentInterface
                                : nic.bridge()
                                        .filter(host.missingBridges::contains)
                                        .isEmpty());
    }

    boolean guestWorks() {
        return !exits && !has(HostRule.Effect.BROKEN_GUEST);
    }

    private boolean has(HostRule.Effect effect) {
        return problems.stream().anyMatch(problem -> problem.rule().effect() == effect);
    }

    private boolean breaks(HostRule rule) {
        return problems.stream().anyMatch(problem -> problem.rule().id().equals(rule.id()));
    }
}
