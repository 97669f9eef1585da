package dev.microvm.sdk.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    private static final MicrovmSpec SPEC = MicrovmSpec.builder()
            .id("vm")
            .kernel(KernelSpec.of("r.example/k:1", "vmlinux"))
            .putMetadata("meta-data", "e30=")
            .build();

    @Test
    void theCreationTimeIsReadFromTheUid() {
        Microvm vm =
                Microvm.builder().uid("01ARYZ6S41TSV4RRFFQ69G5FAV").spec(SPEC).build();

        assertThat(vm.createdAt()).contains(Instant.ofEpochMilli(1_469_918_176_385L));
        assertThat(vm.withUid("not-a-ulid").createdAt()).isEmpty();
    }

    @Test
    void anUnknownStateIsKept() {
        TypesProto.MicroVM.Builder paused = TypesProto.MicroVM.newBuilder();
        paused.getStatusBuilder().setStateValue(4);

        assertThat(Replies.microvm(paused.build()).state()).isEqualTo(MicrovmState.of("4"));
    }

    @Test
    void cloudInitWritesItsPartsAndEncodesThem() {
        CloudInit init = CloudInit.builder()
                .hostname("job-17")
                .addUser("ci", "ssh-ed25519 AAAA ci\n")
                .addSudoUser("ops")
                .addFile("/etc/key", new byte[] {0, -1}, "0600")
                .addFile("/etc/motd", "hi")
                .addCommand("echo", "a b")
                .put("packages", List.of("jq"))
                .build();

        Map<String, String> metadata = init.applyTo(SPEC).metadata();

        assertThat(metadata).containsEntry("meta-data", "e30=");
        assertThat(new String(Base64.getDecoder().decode(metadata.get("user-data")), UTF_8))
                .isEqualTo(init.userData())
                .startsWith("#cloud-config\n");
        assertThat(Yaml.readTree(init.userData())).isEqualTo(Yaml.readTree("""
                hostname: job-17
                users: [{name: ci, ssh_authorized_keys: [ssh-ed25519 AAAA ci]}, {name: ops, sudo: "ALL=(ALL) NOPASSWD:ALL"}]
                write_files:
                - {path: /etc/key, permissions: "0600", encoding: b64, content: AP8=}
                - {path: /etc/motd, permissions: "0644", encoding: b64, content: aGk=}
                runcmd: [[echo, a b]]
                packages: [jq]
                """));
        assertThat(init.toString()).doesNotContain("job-17");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "0755", "12:30:45", "a\nruncmd: [reboot]", "*anchor", "' #"})
    void cloudInitValuesCannotInjectYaml(String text) {
        String userData = CloudInit.builder()
                .hostname(text)
                .addCommand("echo", text)
                .build()
                .userData();

        assertThat(new org.yaml.snakeyaml.Yaml().<Object>load(userData))
                .isEqualTo(Map.of("hostname", text, "runcmd", List.of(List.of("echo", text))));
    }
}
