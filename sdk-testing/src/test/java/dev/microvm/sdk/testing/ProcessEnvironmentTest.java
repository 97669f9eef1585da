package dev.microvm.sdk.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.RealApiServer;
import dev.microvm.sdk.testing.apiserver.RecordedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the code that reads environment variables, in a JVM that has only the variables that the test sets. */
class ProcessEnvironmentTest {
    @Test
    void variablesNameTheClusterAndTheRealServersPrograms(@TempDir Path folder) throws IOException {
        for (String program : List.of("etcd", "kube-apiserver")) {
            assertThat(Files.createFile(folder.resolve(program)).toFile().setExecutable(true))
                    .isTrue();
        }
        try (FakeApiServer server = FakeApiServer.start()) {
            server.writeKubeconfig(folder.resolve("config"));

            List<String> answers = probe(Map.of(
                    "HOME", folder.toString(),
                    "KUBECONFIG", folder.resolve("config").toString(),
                    "KUBEBUILDER_ASSETS", folder.toString()));

            assertThat(answers).containsExactly("available: true", "found: default", "in cluster: Configuration");
            assertThat(server.requests()).extracting(RecordedRequest::kind).containsExactly("Namespace");
        }
    }

    private static List<String> probe(Map<String, String> variables) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Probe.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            return new String(process.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
        } finally {
            process.destroyForcibly();
        }
    }

    static final class Probe {
        private Probe() {}

        public static void main(String[] args) {
            System.out.println("available: " + RealApiServer.isAvailable());
            try (MicrovmClient client = MicrovmClient.fromEnvironment()) {
                System.out.println("found: "
                        + client.resources(ResourceTypes.NAMESPACE)
                                .get("default")
                                .name());
            }
            try {
                MicrovmClient.inCluster().close();
            } catch (MicrovmException e) {
                System.out.println("in cluster: " + e.reason());
            }
        }
    }
}
