package dev.microvm.sdk.flintlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.CpuConfig;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OutgoingTest {
    private static final String IMAGE = "registry.example/os:1";
    private static final InterfaceSpec NIC = InterfaceSpec.tap("eth1");
    private static final MicrovmSpec SPEC = MicrovmSpec.builder()
            .id("vm")
            .kernel(KernelSpec.of(IMAGE, "boot/vmlinux"))
            .rootVolume(VolumeSpec.ofImage("root", IMAGE))
            .addNetworkInterface(NIC)
            .build();

    private static Stream<String> macs(MicrovmSpec spec) {
        return Outgoing.of(spec).spec().networkInterfaces().stream()
                .map(nic -> nic.guestMac().orElseThrow());
    }

    @Test
    void eachInterfaceOfEachCreateGetsALocalUnicastAddressOfItsOwn() {
        MicrovmSpec spec = SPEC.withNetworkInterfaces(
                NIC, InterfaceSpec.tap("eth2").withType(DeviceType.MACVTAP).withGuestMac(""));

        assertThat(Stream.generate(() -> spec).limit(20).flatMap(OutgoingTest::macs))
                .doesNotHaveDuplicates()
                .allMatch(mac -> mac.matches("[0-9a-f][26ae](:[0-9a-f]{2}){5}"));
    }

    @ParameterizedTest
    @CsvSource({
        "02:00:00:00:00:AB,02:00:00:00:00:AB",
        "02-00-00-00-00-AB,02:00:00:00:00:ab",
        "0200.0000.00ab,02:00:00:00:00:ab",
        "0200000000ab,02:00:00:00:00:ab"
    })
    void aGivenAddressIsKeptAndWrittenWithColons(String given, String sent) {
        assertThat(macs(SPEC.withNetworkInterfaces(NIC.withGuestMac(given)))).containsExactly(sent);
    }

    static List<Arguments> doubts() {
        return List.of(
                arguments(List.of(), SPEC),
                arguments(
                        List.of(),
                        SPEC.withCpuConfig(
                                CpuConfig.builder().addFeaturesToEnable("!x").build())),
                arguments(
                        List.of("firecracker-metadata"), SPEC.withMetadata(Map.of("user-data", "eHh4".repeat(20_000)))),
                arguments(List.of("firecracker-eth0"), SPEC.withNetworkInterfaces(InterfaceSpec.tap("eth0"))),
                arguments(
                        List.of("cloudhypervisor-socket", "guest-agent-socket"),
                        SPEC.withId("x".repeat(40)).withAllowGuestAgent(true)),
                arguments(
                        List.of("firecracker-devices"),
                        SPEC.withProvider(VmProvider.FIRECRACKER)
                                .withAdditionalVolumes(IntStream.range(0, 17)
                                        .mapToObj(i -> VolumeSpec.ofImage("d" + i, IMAGE))
                                        .toList())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("doubts")
    void whatDependsOnTheHostIsAWarningUnlessTheHostWouldSaySo(List<String> rules, MicrovmSpec spec) {
        assertThat(Outgoing.of(spec).warnings()).extracting(Violation::code).isEqualTo(rules);
    }
}
