package dev.microvm.sdk.flintlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.InvalidException;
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
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpecFilesTest {
    private static final String BARE = """
            {"id": "vm", "namespace": "ci", "labels": {"env": "lab"}, "vcpu": "4", "memory_in_mb": 2048.0, "provider": "cloudhypervisor",
             "cpu_config": {"features_to_enable": ["amx"]},
             "kernel": {"image": "r.example/k:1", "filename": "vmlinux", "cmdline": {"rw": ""}, "add_network_config": true},
             "initrd": {"image": "r.example/k:1", "filename": "initrd"},
             "root_volume": [{"id": "root", "size_in_mb": 5120, "partition_id": "p1", "source": {"container_source": "r.example/os:1"}}],
             "additional_volumes": [{"id": "share", "is_read_only": true, "mount_point": "/srv", "source": {"virtiofs_source": "/data"}}],
             "interfaces": [{"device_id": "eth1", "guest_mac": null},
               {"device_id": "eth2", "type": "TAP", "guest_mac": "02:00:00:00:00:01", "overrides": {"bridge_name": "br1"},
                "address": {"address": "10.0.0.2/24", "gateway": "10.0.0.1/24", "nameservers": ["10.0.0.53"]}},
               {"device_id": "eth3", "type": 1, "overrides": {}}],
             "metadata": {"user-data": "aGk="}, "created_at": "2024-01-01T00:00:00Z", "allow_guest_agent": true}
            """;
    private static final MicrovmSpec EXPECTED = MicrovmSpec.builder()
            .id("vm")
            .namespace("ci")
            .putLabel("env", "lab")
            .vcpu(4)
            .memoryMb(2048)
            .provider(VmProvider.CLOUD_HYPERVISOR)
            .cpuConfig(CpuConfig.builder().addFeaturesToEnable("amx").build())
            .kernel(KernelSpec.of("r.example/k:1", "vmlinux").withCmdline(Map.of("rw", "")))
            .initrd(InitrdSpec.of("r.example/k:1", "initrd"))
            .rootVolume(VolumeSpec.ofImage("root", "r.example/os:1")
                    .withSizeMb(5120)
                    .withPartitionId("p1"))
            .addAdditionalVolume(VolumeSpec.builder()
                    .id("share")
                    .readOnly(true)
                    .mountPoint("/srv")
                    .virtiofsPath("/data")
                    .build())
            .addNetworkInterface(InterfaceSpec.tap("eth1").withType(DeviceType.MACVTAP))
            .addNetworkInterface(InterfaceSpec.tap("eth2")
                    .withGuestMac("02:00:00:00:00:01")
                    .withBridge("br1")
                    .withStaticAddress(StaticAddress.of("10.0.0.2/24")
                            .withGateway("10.0.0.1/24")
                            .withNameservers("10.0.0.53")))
            .addNetworkInterface(InterfaceSpec.tap("eth3"))
            .putMetadata("user-data", "aGk=")
            .allowGuestAgent(true)
            .build();

    @Test
    void aSpecIsReadBareOrWrappedInEitherCaseStyle() {
        String camel = Pattern.compile("_([a-z])")
                .matcher(BARE)
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));

        assertThat(List.of(
                        BARE,
                        camel,
                        "{\"microvm\": " + BARE + "}",
                        "{\"microvm\": {\"version\": 2, \"spec\": " + camel + ", \"status\": {}}}",
                        Yaml.write(Yaml.readTree(BARE))))
                .extracting(SpecFiles::parse)
                .containsOnly(EXPECTED);
    }

    @Test
    void everyFieldSurvivesTheWire() {
        assertThat(SpecMapping.fromProto(SpecMapping.toProto(EXPECTED))).isEqualTo(EXPECTED);
        assertThat(SpecMapping.toProto(EXPECTED).getInterfaces(2).hasOverrides())
                .isFalse();
    }

    @Test
    void aFileSavedByPowerShellIsRead(@TempDir Path directory) throws IOException {
        Path file =
                Files.writeString(directory.resolve("vm.json"), BARE.replace("\n", "\r\n"), StandardCharsets.UTF_16);

        assertThat(SpecFiles.read(file)).isEqualTo(EXPECTED);
        assertThatThrownBy(() -> SpecFiles.read(directory.resolve("none.json")))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("no such file");
    }

    @Test
    void everyMistakeIsReportedWithItsFieldAndNoValue() {
        InvalidException refused = catchThrowableOfType(InvalidException.class, () -> SpecFiles.parse("""
                {"vcpu": 2, "microvm": {"memory": 1, "vcpu": 2.5, "memoryInMb": 1, "memory_in_mb": 2, "rootVolume": [{}, {}],
                 "interfaces": [{"type": 2}, "hunter2"], "metadata": {"user-data": ["hunter2"]}, "allowGuestAgent": "yes"}}
                """));

        assertThat(refused.violations())
                .extracting(Violation::field)
                .containsExactly(
                        "vcpu",
                        "microvm.memory",
                        "microvm.vcpu",
                        "microvm.memory_in_mb",
                        "microvm.rootVolume",
                        "microvm.interfaces[0].type",
                        "microvm.interfaces[1]",
                        "microvm.metadata.user-data",
                        "microvm.allowGuestAgent");
        assertThat(refused).hasMessageContaining("MACVTAP (0) or TAP (1)").hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{\"id\": ",
                "{\"id\": \"a\", \"id\": \"b\"}",
                "{\"microvm\": 1}",
                "{apiVersion: v1, spec: {}}"
            })
    void whatIsNoSpecIsRefused(String text) {
        assertThatThrownBy(() -> SpecFiles.parse(text))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("is not a microVM spec");
    }

    @Test
    void manyLongMistakesMakeAShortMessage() {
        String fields = IntStream.range(0, 5_000)
                .mapToObj(i -> "f" + i + "x".repeat(900) + ": 1\n")
                .collect(Collectors.joining());

        for (String text : List.of(fields, "vcpu: " + "x".repeat(2_000_000), "microvm: {}\n" + fields)) {
            assertThatThrownBy(() -> SpecFiles.parse(text))
                    .isInstanceOf(InvalidException.class)
                    .message()
                    .hasSizeLessThan(50_000);
        }
    }
}
