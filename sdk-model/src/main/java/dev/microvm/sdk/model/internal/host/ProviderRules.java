package dev.microvm.sdk.model.internal.host;

import static dev.microvm.sdk.model.host.VmProvider.CLOUD_HYPERVISOR;
import static dev.microvm.sdk.model.host.VmProvider.FIRECRACKER;
import static dev.microvm.sdk.model.internal.host.HostRule.Effect.BROKEN_GUEST;
import static dev.microvm.sdk.model.internal.host.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.List;
import java.util.Set;

/** The rules for what each hypervisor can do. */
final class ProviderRules {
    private static final int FIRECRACKER_VCPUS = 32;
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
                    .onRecentHosts(),
            NameRules.SYNTAX,
            HostRule.of(
                            "firecracker-vcpu-limit",
                            BROKEN_GUEST,
                            "On Firecracker a microVM has at most 32 vCPUs.",
                            (spec, found) -> {
                                if (spec.vcpu() > FIRECRACKER_VCPUS && spec.vcpu() <= FieldRules.MOST_VCPUS) {
                                    found.add(
                                            "vcpu",
                                            "Firecracker exits with more than 32 vCPUs; use fewer, or the provider cloudhypervisor");
                                }
                            })
                    .on(FIRECRACKER),
            HostRule.of(
                            "firecracker-vcpu-odd",
                            BROKEN_GUEST,
                            "On Firecracker and amd64 the vCPU count is 1 or even.",
                            (spec, found) -> {
                                if (spec.vcpu() > 1 && spec.vcpu() < FIRECRACKER_VCPUS && spec.vcpu() % 2 == 1) {
                                    found.add(
                                            "vcpu",
                                            "Firecracker exits with an odd number of vCPUs above 1; use "
                                                    + (spec.vcpu() + 1));
                                }
                            })
                    .on(FIRECRACKER)
                    .provided("the host is amd64"));

    private ProviderRules() {}
}
