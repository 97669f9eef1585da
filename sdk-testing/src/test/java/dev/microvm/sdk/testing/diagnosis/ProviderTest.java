package dev.microvm.sdk.testing.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.provider.InstallOptions;
import dev.microvm.sdk.client.provider.Provider;
import dev.microvm.sdk.client.provider.ProviderStatus;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.manifest.Template;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import dev.microvm.sdk.testing.RbacTable;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.RecordedRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ProviderTest {
    private static final String REST = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            metadata: {name: capmvm-validating-webhook-configuration}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: capmvm-controller-manager, namespace: capmvm-system}
            spec:
              selector: {matchLabels: {control-plane: controller-manager}}
              template:
                metadata: {labels: {control-plane: controller-manager}}
                spec: {containers: [{name: manager, image: "${REGISTRY:=registry.example}/provider:${TAG}"}]}
            ---
            apiVersion: cert-manager.io/v1
            kind: Issuer
            metadata: {name: capmvm-selfsigned-issuer, namespace: capmvm-system}
            ---
            apiVersion: v1
            kind: Namespace
            metadata: {name: capmvm-system}
            """;
    private static final Template COMPONENTS =
            Template.parse(REST + "---\n" + Yaml.writeAll(BundledCrds.provider(ProviderRelease.V0_8_0)));
    private static final InstallOptions OPTIONS =
            InstallOptions.builder().putVariable("TAG", "dev").build();
    private static final Tree ISSUERS = Yaml.readTree("""
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: issuers.cert-manager.io}
            spec:
              group: cert-manager.io
              names: {kind: Issuer, plural: issuers}
              scope: Namespaced
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
            """);

    @AutoClose
    private final FakeApiServer server =
            FakeApiServer.builder().clusterApi(ClusterApiVersion.V1BETA1).start();

    @AutoClose
    private final MicrovmClient client =
            MicrovmClient.builder().kubeconfigText(server.kubeconfig()).build();

    private void installCertManager() {
        client.resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION).create(Unstructured.fromTree(ISSUERS));
        server.clearRequests();
    }

    private List<String> written() {
        return server.requests().stream()
                .filter(request -> request.verb().equals("patch"))
                .map(RecordedRequest::kind)
                .distinct()
                .toList();
    }

    @Test
    void anEmptyServerLacksTheProvider() {
        ProviderStatus status = client.provider().status();

        assertThat(status.installed()).isFalse();
        assertThat(status.clusterApiVersions()).containsExactly(ClusterApiVersion.V1BETA1);
        assertThat(status.diagnosis().causes()).extracting(Cause::code).containsExactly(CauseCode.MISSING_CRD);
    }

    @Test
    void anInstallWritesInOrderAndTellsTheReleaseByItsFields() {
        installCertManager();

        ProviderStatus status = client.provider().install(COMPONENTS, OPTIONS);

        assertThat(written())
                .containsExactly(
                        "Namespace",
                        "Issuer",
                        "CustomResourceDefinition",
                        "Deployment",
                        "ValidatingWebhookConfiguration");
        assertThat(status.installed()).isTrue();
        assertThat(status.running()).isFalse();
        assertThat(status.namespace()).contains("capmvm-system");
        assertThat(status.release()).contains(ProviderRelease.V0_8_0);
        assertThat(status.image()).contains("registry.example/provider:dev");
        assertThat(status.diagnosis().stuck()).isFalse();
        assertThat(status.healthy()).isFalse();
    }

    @Test
    void installAndStatusStayWithinTheRightsThatTheManualLists() {
        installCertManager();
        Set<String> granted = RbacTable.DIAGNOSIS.granted("provider().install");
        COMPONENTS
                .render(OPTIONS.variables())
                .resources()
                .forEach(object -> granted.add("patch " + object.kind().toLowerCase(Locale.ROOT) + "s"));

        client.provider().install(COMPONENTS, OPTIONS);

        assertThat(RbacTable.used(server, "provider().install")).isSubsetOf(granted);
        assertThat(RbacTable.DIAGNOSIS
                        .check(server, "provider().status", client.provider()::status)
                        .installed())
                .isTrue();
    }

    @Test
    void installedKindsAreOnesThatClusterctlMoves() {
        installCertManager();

        client.provider().install(COMPONENTS, OPTIONS);

        assertThat(client.resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION)
                        .withLabelSelector("clusterctl.cluster.x-k8s.io")
                        .list())
                .extracting(crd -> crd.name())
                .contains("microvmclusters.infrastructure.cluster.x-k8s.io");
    }

    @Test
    void aSecondInstallChangesNothing() {
        installCertManager();
        client.provider().install(COMPONENTS, OPTIONS);
        List<Unstructured> before =
                client.resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION).list();

        client.provider().install(COMPONENTS, OPTIONS);

        assertThat(client.resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION).list())
                .isEqualTo(before);
    }

    @Test
    void whatCannotBeInstalledIsRefusedBeforeAnyWrite() {
        assertThatExceptionOfType(NotFoundException.class)
                .isThrownBy(() -> client.provider().install(COMPONENTS, OPTIONS))
                .withMessageContaining("Install cert-manager first");
        assertThatExceptionOfType(InvalidException.class)
                .isThrownBy(() -> client.provider().install(COMPONENTS))
                .withMessageContaining("TAG");
        assertThatExceptionOfType(InvalidException.class)
                .isThrownBy(() -> client.provider().install(Template.parse(REST), OPTIONS))
                .withMessageContaining("none of its CRDs");
        assertThat(written()).isEmpty();
    }

    @Test
    @MicrovmTest
    void aWaitForHealthEndsWithTheRolloutOrSaysWhyNot(FakeEnvironment fake) {
        Provider provider = fake.client().provider();
        ProviderPods.report(fake, ProviderPods.CRASHING);
        assertThatExceptionOfType(WaitTimeoutException.class)
                .isThrownBy(() -> provider.awaitHealthy(Duration.ofMillis(1)))
                .withMessageContaining("OOMKilled");

        ProviderPods.report(fake, ProviderPods.READY);
        fake.client()
                .resources(ResourceTypes.DEPLOYMENT)
                .inNamespace("capmvm-system")
                .status()
                .patch(
                        "capmvm-controller-manager",
                        Patch.merge(
                                Yaml.readTree(
                                        "status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1}")));

        ProviderStatus status = RbacTable.DIAGNOSIS.check(
                fake.apiServer(), "provider().awaitHealthy", () -> provider.awaitHealthy(Labs.PATIENCE));
        assertThat(status.healthy()).isTrue();
        assertThat(status.release()).contains(ProviderRelease.V0_10_1);
    }
}
