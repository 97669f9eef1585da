package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.host.VmProvider.CLOUD_HYPERVISOR;
import static dev.microvm.sdk.model.host.VmProvider.FIRECRACKER;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.List;
import java.util.Set;

/** The daemon's rules for what each hypervisor can do. */
final class ProviderRules {
    private static final Set<VmProvider> KNOWN = Set.of(FIRECRACKER, CLOUD_HYPERVISOR, VmProvider.of(""));

    static final List<HostRule> RULES = List.of(
            HostRule.of(
                    "provider-unknown",
                    REFUSED,
                    "The provider is `firecracker` or `cloudhypervisor`.",
                    (spec, found) -> spec.provider()
                            .filter(named -> !KNOWN.contains(named))
                            .ifPresent(named -> found.add(
                                    "provider",
                                    "\"" + named + "\" must be exactly firecracker or cloudhypervisor",
                                    DaemonText.noProvider(named)))),
            HostRule.of(
                            "firecracker-macvtap",
                            REFUSED,
                            "On Firecracker no interface is `macvtap`.",
                            InterfaceRules.each((nic, at) -> {
                                if (nic.type().equals(DeviceType.MACVTAP)) {
                                    at.found()
                                            .add(
                                                    at.path("type"),
                                                    "Firecracker has no macvtap; use tap, or the provider cloudhypervisor",
                                                    DaemonText.NO_MACVTAP);
                                }
                            }))
                    .on(FIRECRACKER),
            HostRule.of(
                            "firecracker-virtiofs",
                            REFUSED,
                            "On Firecracker no volume is a virtiofs share.",
                            (spec, found) -> VolumeRules.shares(spec)
                                    .keySet()
                                    .forEach(path -> found.add(
                                            path + ".virtiofsPath",
                                            "Firecracker has no virtiofs; use an image, or the provider cloudhypervisor",
                                            DaemonText.NO_VIRTIOFS)))
                    .on(FIRECRACKER),
            HostRule.of(
                            "cloudhypervisor-kvm",
                            REFUSED,
                            "On Cloud Hypervisor no KVM capability is disabled.",
                            (spec, found) -> {
                                if (spec.cpuConfig()
                                        .filter(cpu ->
                                                !cpu.kvmCapabilitiesToDisable().isEmpty())
                                        .isPresent()) {
                                    found.add(
                                            "cpuConfig.kvmCapabilitiesToDisable",
                                            "only Firecracker can disable KVM capabilities",
                                            DaemonText.NO_KVM_CAPABILITIES);
                                }
                            })
                    .on(CLOUD_HYPERVISOR)
                    .onRecentHosts()
                    .provided(HostRule.RECENT),
            NameRules.SYNTAX);

    private ProviderRules() {}
}
