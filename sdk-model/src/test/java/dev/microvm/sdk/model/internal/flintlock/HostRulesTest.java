package dev.microvm.sdk.model.internal.flintlock;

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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class HostRulesTest {
    private static final Optional<VmProvider> FIRECRACKER = Optional.of(VmProvider.FIRECRACKER);
    private static final String IMAGE = "registry.example/os:1";
    private static final String VENDOR_DATA = "metadata.vendor-data";
    private static final String MAC = "networkInterfaces[0].guestMac";
    private static final MicrovmSpec GOOD = MicrovmSpec.builder()
            .id("vm")
            .kernel(KernelSpec.of(IMAGE, "boot/vmlinux"))
            .rootVolume(VolumeSpec.ofImage("root", IMAGE))
            .addNetworkInterface(InterfaceSpec.tap("eth1").withGuestMac("02:00:00:00:00:ab"))
            .build();
    private static final MicrovmSpec CLOUD = GOOD.withProvider(VmProvider.CLOUD_HYPERVISOR);
    private static final InterfaceSpec NIC = InterfaceSpec.tap("eth1");
    private static final VolumeSpec SHARE =
            VolumeSpec.builder().id("share").virtiofsPath("/srv").build();

    private static MicrovmSpec mounting(String vendorData) {
        return GOOD.withAdditionalVolumes(VolumeSpec.ofImage("data", IMAGE).withMountPoint("/data"))
                .withMetadata(Map.of("vendor-data", GuestData.encode(vendorData)));
    }

    private static MicrovmSpec withDevices(int count) {
        return GOOD.withAdditionalVolumes(IntStream.range(3, count)
                .mapToObj(i -> VolumeSpec.ofImage("d" + i, IMAGE))
                .toList());
    }

    /** The host's own arguments and network config take 532 bytes of the command line, and this one's name three. */
    private static MicrovmSpec withCmdline(int bytes) {
        return GOOD.withKernel(GOOD.kernel().withCmdline(Map.of("x", "y".repeat(bytes - 535))));
    }

    /** The wrapping and the host's {@code meta-data} take 83 bytes of the JSON, and these characters 22. */
    private static MicrovmSpec withMetadata(int bytes) {
        String text = "\"\\\n\u0001é日😀<" + "x".repeat(bytes - 83 - 22);
        return GOOD.withMetadata(Map.of("user-data", GuestData.encode(text)));
    }

    private static List<String> rulesBrokenBy(MicrovmSpec spec) {
        return HostRules.check(spec, FIRECRACKER).stream()
                .map(problem -> problem.rule().id())
                .toList();
    }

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
                new Breach("name-syntax", "id", GOOD.withId("CORP\\Bob")),
                new Breach("name-syntax", "id", GOOD.withId("jöb")),
                new Breach("name-syntax", "namespace", GOOD.withNamespace("a\u007f")),
                new Breach("name-backslash", "id", GOOD.withId("CORP\\bob")),
                new Breach("name-backslash", "namespace", GOOD.withNamespace("a\\x41")),
                new Breach("name-length", "id", GOOD.withId("x".repeat(256))),
                new Breach("vendor-data-mounts", VENDOR_DATA, mounting("mounts: [[vdb, /other]]")),
                new Breach("vendor-data-mounts", VENDOR_DATA, mounting("mounts: [[swap], [vdb, /data]]")),
                new Breach("vendor-data-form", VENDOR_DATA, mounting("#!/bin/sh\necho hi\n")),
                new Breach("vendor-data-form", VENDOR_DATA, mounting("runcmd: [[echo, hi]]")),
                new Breach("vendor-data-form", VENDOR_DATA, mounting("users: [default]")),
                new Breach("vendor-data-form", VENDOR_DATA, mounting("ssh_pwauth: unchanged")),
                new Breach("vendor-data-lost", VENDOR_DATA, mounting("packages: [git]")),
                new Breach("vendor-data-lost", VENDOR_DATA, mounting("users: [{name: ci, uid: 7}]")),
                new Breach("firecracker-metadata", "metadata", withMetadata(51_201)),
                new Breach("firecracker-cmdline", "kernel.cmdline", withCmdline(2048)),
                new Breach("firecracker-headroom", "kernel.cmdline", withCmdline(2047)),
                new Breach("firecracker-devices", "additionalVolumes", withDevices(20)),
                new Breach(
                        "firecracker-devices",
                        "additionalVolumes",
                        withDevices(19).withAllowGuestAgent(true)),
                new Breach("firecracker-headroom", "additionalVolumes", withDevices(19)),
                new Breach("firecracker-headroom", "additionalVolumes", withDevices(18)),
                new Breach("firecracker-mac", MAC, GOOD.withNetworkInterfaces(NIC.withGuestMac("020000000001"))),
                new Breach(
                        "firecracker-mac",
                        MAC,
                        GOOD.withNetworkInterfaces(NIC.withGuestMac("02:00:00:00:00:00:00:01"))),
                new Breach("firecracker-mac", MAC, GOOD.withNetworkInterfaces(NIC.withGuestMac("aa:ff:00:00:00:01"))),
                new Breach(
                        "guest-mac-multicast", MAC, GOOD.withNetworkInterfaces(NIC.withGuestMac("01:00:00:00:00:01"))),
                new Breach("guest-mac", MAC, GOOD.withNetworkInterfaces(NIC.withGuestMac("02:00:00:00:00:00:01"))),
                new Breach("cloudhypervisor-mac", MAC, CLOUD.withNetworkInterfaces(NIC)),
                new Breach(
                        "cloudhypervisor-socket", "id", CLOUD.withNamespace("n").withId("x".repeat(36))),
                new Breach(
                        "guest-agent-socket",
                        "id",
                        GOOD.withAllowGuestAgent(true).withNamespace("n").withId("x".repeat(39))),
                new Breach(
                        "image-name",
                        "rootVolume.image",
                        GOOD.withRootVolume(VolumeSpec.ofImage("root", "ghcr.io/Acme/os:1"))),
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
                        CLOUD.withMetadata(Map.of("user-data", "#cloud-config"))),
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
                        CLOUD.withNetworkInterfaces(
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
                        CLOUD.withNetworkInterfaces(NIC.withGuestMac("02-00-00-00-00-00-00-01"))))
                .allSatisfy(spec ->
                        assertThat(HostRules.check(spec, Optional.empty())).isEmpty());
    }

    @Test
    void nearMissesPass() {
        assertThat(List.of(
                        GOOD.withId("x".repeat(255)),
                        GOOD.withId("Job_17.x:=!~|#@+()*%'"),
                        GOOD.withAllowGuestAgent(true).withNamespace("n").withId("x".repeat(38)),
                        CLOUD.withNamespace("n").withId("x".repeat(35)),
                        CLOUD.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP)),
                        GOOD.withNetworkInterfaces(NIC.withGuestMac("AA:FF:00:00:00:02")),
                        GOOD.withMetadata(Map.of("user-data", "#cloud-config")),
                        CLOUD.withMetadata(Map.of("notes", "not base64")),
                        withMetadata(51_200),
                        withMetadata(60_000).withProvider(VmProvider.CLOUD_HYPERVISOR),
                        withCmdline(1914),
                        withDevices(17),
                        mounting("#cloud-config\n"),
                        mounting("runcmd: [echo hi]\nmounts: [[vdc, /other], [ephemeral0, null]]"),
                        mounting("packages: [git]\nmounts: [[vdb, /data], [swap]]"),
                        mounting("mounts: [[vdb, /other], [vdc, /data]]"),
                        mounting("mounts: [[vdb, /other]]").withAdditionalVolumes(VolumeSpec.ofImage("data", IMAGE))))
                .allSatisfy(spec -> assertThat(rulesBrokenBy(spec)).isEmpty());
    }

    @Test
    void theMountsThatAHostAddsCountAsMetadata() {
        assertThat(rulesBrokenBy(
                        withMetadata(51_200).withAdditionalVolumes(mounting("").additionalVolumes())))
                .containsExactly("firecracker-metadata");
    }

    @Test
    void theNetworkConfigIsLaidOutAsTheDaemonDoesIt() {
        InterfaceSpec fixed = InterfaceSpec.tap("eth2")
                .withGuestMac("02:00:00:00:00:01")
                .withStaticAddress(StaticAddress.of("10.9.0.2/24")
                        .withGateway("10.9.0.1/24")
                        .withNameservers("10.9.0.1"));

        assertThat(GuestData.decode(Additions.networkConfig(List.of(fixed, NIC))))
                .contains("""
                version: 2
                ethernets:
                  eth1:
                    match:
                      name: eth1
                    dhcp4: true
                    dhcp6: true
                    dhcp-identifier: mac
                  eth2:
                    match:
                      macaddress: "02:00:00:00:00:01"
                    addresses:
                    - 10.9.0.2/24
                    gateway4: 10.9.0.1
                    dhcp4: false
                    dhcp6: false
                    dhcp-identifier: mac
                    nameservers:
                      addresses:
                      - 10.9.0.1
                """);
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
        "host:5000/a@sha256:ab12,image-name",
        "host:5000/a:any@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef,",
        "Ghcr.IO/a__b/c--d.e:V_1.0-rc,",
        "ghcr.io/a/B:1,image-name",
        "ghcr.io/a b:1,image-name",
        "ghcr.io/a-:1,image-name",
        "ghcr.io/a:v1.33+k3s,image-name",
        "ghcr.io/:1,image-name",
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
        assertThat(rulesBrokenBy(GOOD.withKernel(KernelSpec.of(image, "vmlinux"))))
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
