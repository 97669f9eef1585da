package dev.microvm.sdk.model.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.CpuConfig;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class HostRulesTest {
    private static final Optional<VmProvider> FIRECRACKER = Optional.of(VmProvider.FIRECRACKER);
    private static final String IMAGE = "registry.example/os:1";
    private static final MicrovmSpec GOOD = MicrovmSpec.builder()
            .id("vm")
            .kernel(KernelSpec.of(IMAGE, "boot/vmlinux"))
            .rootVolume(VolumeSpec.ofImage("root", IMAGE))
            .addNetworkInterface(InterfaceSpec.tap("eth1"))
            .build();
    private static final MicrovmSpec CLOUD = GOOD.withProvider(VmProvider.CLOUD_HYPERVISOR);
    private static final InterfaceSpec NIC = InterfaceSpec.tap("eth1");
    private static final VolumeSpec SHARE =
            VolumeSpec.builder().id("share").virtiofsPath("/srv").build();

    record Breach(String rule, String field, MicrovmSpec spec) {
        @Override
        public String toString() {
            return rule + " at " + field;
        }
    }

    static List<Breach> breaches() {
        return List.of(
                new Breach("id-required", "id", GOOD.withId("")),
                new Breach("name-slash", "namespace", GOOD.withNamespace("a/b")),
                new Breach("name-syntax", "id", GOOD.withId("a b")),
                new Breach(
                        "kernel-empty",
                        "kernel",
                        GOOD.withKernel(KernelSpec.of("", "").withAddNetworkConfig(false))),
                new Breach("kernel-image", "kernel.image", GOOD.withKernel(KernelSpec.of("", "vmlinux"))),
                new Breach("kernel-filename", "kernel.filename", GOOD.withKernel(KernelSpec.of(IMAGE, ""))),
                new Breach("kernel-path", "kernel.filename", GOOD.withKernel(KernelSpec.of(IMAGE, "a/../../b"))),
                new Breach("initrd-image", "initrd.image", GOOD.withInitrd(InitrdSpec.of("", "initrd"))),
                new Breach("initrd-filename", "initrd.filename", GOOD.withInitrd(InitrdSpec.of(IMAGE, ""))),
                new Breach("initrd-path", "initrd.filename", GOOD.withInitrd(InitrdSpec.of(IMAGE, "/initrd"))),
                new Breach("vcpu-range", "vcpu", GOOD.withVcpu(65)),
                new Breach("vcpu-range", "vcpu", GOOD.withVcpu(-1)),
                new Breach("memory-range", "memoryMb", GOOD.withMemoryMb(1023)),
                new Breach("memory-range", "memoryMb", GOOD.withMemoryMb(32_769)),
                new Breach(
                        "cpu-config",
                        "cpuConfig.featuresToEnable[0]",
                        GOOD.withCpuConfig(
                                CpuConfig.builder().addFeaturesToEnable("!1").build())),
                new Breach("interface-required", "networkInterfaces", GOOD.withNetworkInterfaces()),
                new Breach(
                        "device-name",
                        "networkInterfaces[1].deviceId",
                        GOOD.withNetworkInterfaces(NIC, InterfaceSpec.tap("Eth-2"))),
                new Breach(
                        "guest-mac",
                        "networkInterfaces[0].guestMac",
                        GOOD.withNetworkInterfaces(NIC.withGuestMac("02:00-00:00:00:01"))),
                new Breach(
                        "interface-type",
                        "networkInterfaces[0].type",
                        GOOD.withNetworkInterfaces(NIC.withType(DeviceType.of("2")))),
                new Breach(
                        "static-address",
                        "networkInterfaces[0].staticAddress.gateway",
                        GOOD.withNetworkInterfaces(NIC.withStaticAddress(
                                StaticAddress.of("10.0.0.2/24").withGateway("10.0.0.1")))),
                new Breach("virtiofs-root", "rootVolume.virtiofsPath", GOOD.withRootVolume(SHARE)),
                new Breach(
                        "virtiofs-count",
                        "additionalVolumes[1].virtiofsPath",
                        CLOUD.withAdditionalVolumes(SHARE, SHARE.withId("b"))),
                new Breach(
                        "volume-two-sources",
                        "additionalVolumes[0].virtiofsPath",
                        CLOUD.withAdditionalVolumes(SHARE.withImage(IMAGE))),
                new Breach(
                        "virtiofs-read-only",
                        "additionalVolumes[0].readOnly",
                        CLOUD.withAdditionalVolumes(SHARE.withReadOnly(true))),
                new Breach("root-volume-required", "rootVolume", GOOD.withRootVolume(Optional.empty())),
                new Breach("provider-unknown", "provider", GOOD.withProvider(VmProvider.of("cloud-hypervisor"))),
                new Breach(
                        "firecracker-macvtap",
                        "networkInterfaces[0].type",
                        GOOD.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP))),
                new Breach(
                        "firecracker-virtiofs", "additionalVolumes[0].virtiofsPath", GOOD.withAdditionalVolumes(SHARE)),
                new Breach(
                        "cloudhypervisor-kvm",
                        "cpuConfig.kvmCapabilitiesToDisable",
                        CLOUD.withCpuConfig(CpuConfig.builder()
                                .addKvmCapabilitiesToDisable("7")
                                .build())),
                new Breach("firecracker-vcpu-limit", "vcpu", GOOD.withVcpu(33)),
                new Breach("firecracker-vcpu-odd", "vcpu", GOOD.withVcpu(3)),
                new Breach("meta-data", "metadata.meta-data", GOOD.withMetadata(Map.of("meta-data", "a: b"))),
                new Breach(
                        "meta-data",
                        "metadata.meta-data",
                        GOOD.withMetadata(Map.of("meta-data", GuestData.encode("a: {b: c}")))),
                new Breach(
                        "metadata-base64",
                        "metadata.user-data",
                        GOOD.withMetadata(Map.of("user-data", "#cloud-config"))),
                new Breach(
                        "volume-image",
                        "rootVolume.image",
                        GOOD.withRootVolume(VolumeSpec.ofImage("root", "ubuntu:22.04"))),
                new Breach(
                        "image-tag",
                        "rootVolume.image",
                        GOOD.withRootVolume(VolumeSpec.ofImage("root", "ghcr.io/a/b"))),
                new Breach(
                        "image-registry",
                        "rootVolume.image",
                        GOOD.withRootVolume(VolumeSpec.ofImage("root", "library/ubuntu:22.04"))),
                new Breach(
                        "root-volume-source",
                        "rootVolume.image",
                        GOOD.withRootVolume(VolumeSpec.builder().id("root").build())),
                new Breach(
                        "volume-source",
                        "additionalVolumes[0]",
                        GOOD.withAdditionalVolumes(VolumeSpec.builder().id("a").build())),
                new Breach(
                        "volume-id-duplicate",
                        "additionalVolumes[0].id",
                        GOOD.withAdditionalVolumes(VolumeSpec.ofImage("root", IMAGE))),
                new Breach(
                        "device-name-duplicate", "networkInterfaces[1].deviceId", GOOD.withNetworkInterfaces(NIC, NIC)),
                new Breach(
                        "guest-mac-duplicate",
                        "networkInterfaces[1].guestMac",
                        GOOD.withNetworkInterfaces(
                                NIC.withGuestMac("02:00:00:00:00:0A"),
                                InterfaceSpec.tap("eth2").withGuestMac("0200.0000.000a"))),
                new Breach(
                        "firecracker-eth0",
                        "networkInterfaces[0].deviceId",
                        GOOD.withNetworkInterfaces(InterfaceSpec.tap("eth0"))),
                new Breach(
                        "network-config",
                        "kernel.addNetworkConfig",
                        GOOD.withKernel(GOOD.kernel().withAddNetworkConfig(false))
                                .withNetworkInterfaces(NIC.withStaticAddress(StaticAddress.of("fd00::2/64")))));
    }

    @ParameterizedTest
    @MethodSource("breaches")
    void eachMistakeBreaksExactlyItsRule(Breach breach) {
        List<HostProblem> problems = HostRules.check(breach.spec(), FIRECRACKER);

        assertThat(problems)
                .extracting(problem -> problem.rule().id() + " at " + problem.field())
                .containsExactly(breach.toString());
        assertThat(DaemonText.refusal(problems).isPresent())
                .isEqualTo(problems.get(0).rule().effect() == HostRule.Effect.REFUSED);
    }

    @Test
    void everyRuleHasItsOwnIdAndABreach() {
        assertThat(HostRules.ALL.stream().map(HostRule::id).toList())
                .doesNotHaveDuplicates()
                .hasSameElementsAs(breaches().stream().map(Breach::rule).toList());
    }

    @Test
    void goodSpecsHaveNoProblemOnAnyHost() {
        assertThat(List.of(
                        GOOD,
                        GOOD.withVcpu(0).withMemoryMb(0),
                        CLOUD.withVcpu(63).withAdditionalVolumes(SHARE),
                        GOOD.withNetworkInterfaces(NIC.withGuestMac("02-00-00-00-00-00-00-01"))))
                .allSatisfy(spec ->
                        assertThat(HostRules.check(spec, Optional.empty())).isEmpty());
    }

    @Test
    void aProvidersRuleIsUncertainUntilTheProviderIsKnown() {
        MicrovmSpec macvtap = GOOD.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP));

        assertThat(HostRules.check(macvtap, Optional.empty()))
                .extracting(HostProblem::condition)
                .containsExactly("the host's default provider is firecracker");
        assertThat(HostRules.check(macvtap, FIRECRACKER))
                .extracting(HostProblem::isCertain)
                .containsExactly(true);
        assertThat(HostRules.check(macvtap, Optional.of(VmProvider.CLOUD_HYPERVISOR)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ghcr.io/a/b:1.0,",
        "host:5000/a@sha256:ab12,",
        "' ghcr.io/a/b:1 ',",
        "[fd00::1]:5000/a:1,",
        "ubuntu:22.04,kernel-image",
        "ubuntu:latest,kernel-image",
        "/a/b:1,kernel-image",
        "https://ghcr.io/a:1,kernel-image",
        "ghcr.io/a/b,image-tag",
        "ubuntu,image-tag",
        "ubuntu:22,image-tag",
        "library/ubuntu:22.04,image-registry"
    })
    void imagesFollowContainerdsParser(String image, String rule) {
        assertThat(HostRules.check(GOOD.withKernel(KernelSpec.of(image, "vmlinux")), FIRECRACKER))
                .extracting(problem -> problem.rule().id())
                .isEqualTo(Stream.ofNullable(rule).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "YQ==,-1",
        "YWI=,-1",
        "YQ,0",
        "YWJjZA=,7",
        "!!!!,0",
        "====,0",
        "x===,1",
        "AA=A,2",
        "AAA=AAAA,4",
        "AAAAA,4",
        "YWJjZA=====,8"
    })
    void base64IsJudgedAsGoDoes(String text, int offset) {
        assertThat(GuestData.illegalByte(text).orElse(-1)).isEqualTo(offset);
    }

    @Test
    void aRuleThatOnlyTheHostKnowsIsReportedUnderOurFieldName() {
        String answer =
                "validation failures found: " + DaemonText.fieldLine("NetworkInterfaces[2].GuestMAC", "unicast");

        assertThat(DaemonText.violations(answer, GOOD))
                .extracting(Violation::field, Violation::code)
                .containsExactly(tuple("networkInterfaces[2].guestMac", "unicast"));
    }

    @Test
    void providerIdsOfBothFormsAreRead() {
        assertThat(ProviderId.parse("microvm://10.0.0.5:9090/01FT")).contains(new ProviderId("10.0.0.5:9090", "01FT"));
        assertThat(ProviderId.parse("microvm://01FT").orElseThrow())
                .isEqualTo(new ProviderId("", "01FT"))
                .hasToString("microvm://01FT");
        assertThat(ProviderId.parse("aws:///i-1")).isEmpty();
    }
}
