package dev.microvm.sdk.examples.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.model.error.InvalidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    static final String TEXT = """
            apiVersion: microvm.dev/v1
            kind: AcceptanceSettings
            kubeconfig: management
            hosts:
            - {endpoint: "host-a.example:9090", plaintext: true, token: hunter2}
            endpoints: [192.0.2.20-192.0.2.22, api.example]
            cni: cni.yaml
            blueprint:
              kubernetesVersion: 1.33.4
              machine:
                rootImage: registry.example/node:1.33.4
                kernelImage: registry.example/kernel:6.1
            upgrade: {kubernetesVersion: v1.34.1, rootImage: "registry.example/node:1.34.1"}
            timeoutMinutes: 1
            """;

    @TempDir
    private Path directory;

    static Settings read(Path directory, String text) throws IOException {
        Files.writeString(
                directory.resolve("cni.yaml"), "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: cni}}");
        return Settings.read(Files.writeString(directory.resolve("settings.yaml"), text));
    }

    @Test
    void expandsRangesAndFindsFilesBesideTheSettings() throws IOException {
        Settings settings = read(directory, TEXT);

        assertThat(settings.endpoints()).containsExactly("192.0.2.20", "192.0.2.21", "192.0.2.22", "api.example");
        assertThat(settings.kubeconfig()).isEqualTo(directory.resolve("management"));
        assertThat(settings.blueprint().kubernetesVersion()).isEqualTo("v1.33.4");
        assertThat(settings.blueprint().hosts().get(0).access())
                .contains(settings.hosts().get(0));
        assertThat(settings.toString()).doesNotContain("hunter2");
    }

    @Test
    void readsTheExampleInTheDocs() throws IOException {
        String page = Files.readString(Path.of("..", "docs", "acceptance.md"));
        for (String file : new String[] {"ca.crt", "client.crt", "client.key"}) {
            Files.writeString(directory.resolve(file), file);
        }

        Settings settings = read(directory, page.split("```yaml", -1)[1].split("```", -1)[0]);

        assertThat(settings.hosts().get(0).clientKey()).contains("client.key");
        assertThat(settings.commands()).containsOnlyKeys("inGuest", "cutLink", "restoreLink", "stopHost", "startHost");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kubeconfig: management | kubecfg: a     | settings.yaml:3: kubecfg: unknown key
            kubeconfig: management | ''             | kubeconfig: required
            plaintext: true        | plaintext: 1   | settings.yaml:5: hosts[0].plaintext: must be true or false
            token: hunter2         | caFile: no.crt | hosts[0].caFile: could not read
            -192.0.2.22            | -192.0.3.22    | settings.yaml:6: endpoints[0]: a range counts up
            192.0.2.20-192.0.2.22  | a b            | settings.yaml:6: endpoints:
            kernelImage:           | kernel:        | settings.yaml:12: blueprint.machine.kernel:
            timeoutMinutes: 1      | timeoutMinutes: 0 | timeoutMinutes: must be at least 1
            AcceptanceSettings     | ConfigMap      | Expected one AcceptanceSettings
            """)
    void namesAMistakeAndItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(directory, TEXT.replace(right, wrong)))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining(message);
    }
}
