package com.example.tenants;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Reaches each library under the SDK, so that a clash with the versions that this application pins shows here. */
class LibrariesTest {
    static final ClusterBlueprint PLATFORM = BlueprintFiles.read(Path.of("src/main/resources/platform.yaml"));

    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final MicrovmSpec JOB = MicrovmSpec.builder()
            .namespace("ci")
            .id("job-17")
            .kernel(KernelSpec.of("registry.example/kernel:6.1.102", "boot/vmlinux"))
            .rootVolume(VolumeSpec.ofImage("root", "registry.example/node:1.33.4"))
            .addNetworkInterface(InterfaceSpec.tap("eth1"))
            .allowGuestAgent(true)
            .build();
    private static final ResourceType<Unstructured> QUOTA = ResourceType.of("example.com/v1", "Quota", "quotas");

    @Test
    void kubernetesClientWritesAndWatchesOverTls() throws IOException {
        try (FakeEnvironment fake = FakeEnvironment.builder().tls().start();
                MicrovmClient official = MicrovmClient.builder()
                        .apiClient(Config.fromConfig(new StringReader(fake.kubeconfig())))
                        .build()) {
            fake.client().clusters().apply(PLATFORM);

            assertTrue(official.clusters().named("platform").awaitReady(TIMEOUT).ready());
        }
    }

    @Test
    void grpcCallsAndStreamsOverMutualTls() {
        try (FakeFlintlock fake = FakeFlintlock.start()
                        .requireClientCertificate()
                        .requireToken("secret")
                        .listen(0);
                FlintlockClient host = FlintlockClient.connect(fake.access())) {
            fake.onExec("uname", CommandResult.of(0, "Linux"));
            String uid = host.create(JOB).uid();
            host.awaitGuestAgent(uid, TIMEOUT);

            assertEquals("Linux", host.exec(uid, Command.of("uname")).stdout());
        }
    }

    @Test
    void yamlIsWrittenAndReadBack() {
        assertEquals(PLATFORM, BlueprintFiles.read(Manifests.parse(BlueprintFiles.toYaml(PLATFORM))));
    }

    @Test
    void celRuleIsEnforced() {
        List<Resource> crds =
                Manifests.read(Path.of("src/test/resources/quota-crd.yaml")).resources();
        try (FakeApiServer server = FakeApiServer.builder().addCrds(crds).start();
                MicrovmClient client = MicrovmClient.builder()
                        .kubeconfigText(server.kubeconfig())
                        .build()) {
            Resources<Unstructured> quotas = client.resources(QUOTA);
            quotas.create(quota("sound", 1, 5));

            InvalidException refused =
                    assertThrows(InvalidException.class, () -> quotas.create(quota("upside-down", 5, 1)));
            assertEquals(
                    List.of("spec"),
                    refused.violations().stream().map(Violation::field).toList());
            assertTrue(refused.violations().get(0).message().contains("min is above max"), refused::getMessage);
        }
    }

    private static Unstructured quota(String name, int min, int max) {
        return Unstructured.of(QUOTA, name).with("spec", Map.of("min", min, "max", max));
    }
}
