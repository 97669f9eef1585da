package com.example.tenants;

import static com.example.tenants.Platform.ACME;
import static com.example.tenants.Platform.TIMEOUT;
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
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Reaches each library under the SDK, so that a clash with the versions that this application pins shows here. */
class LibrariesTest {
    private static final ResourceType<Unstructured> QUOTA = ResourceType.of("example.com/v1", "Quota", "quotas");

    @Test
    void kubernetesClientWritesAndWatchesOverTls() {
        try (FakeEnvironment fake = FakeEnvironment.builder().tls().start()) {
            Platform.service(fake.client()).reconcile(ACME);

            assertTrue(fake.client()
                    .clusters()
                    .inNamespace("tenant-acme")
                    .named("acme")
                    .awaitReady(TIMEOUT)
                    .ready());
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
            String uid = host.create(Platform.microvm("ci", "job-17").withAllowGuestAgent(true))
                    .uid();
            host.awaitGuestAgent(uid, TIMEOUT);

            assertEquals("Linux", host.exec(uid, Command.of("uname")).stdout());
        }
    }

    @Test
    void yamlIsWrittenAndReadBack() {
        assertEquals(Platform.BASE, BlueprintFiles.read(Manifests.parse(BlueprintFiles.toYaml(Platform.BASE))));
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
