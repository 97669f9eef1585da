package dev.microvm.sdk.testing.apiserver;

import static dev.microvm.sdk.testing.apiserver.Rest.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.Labs;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private static final String MAPS = "/api/v1/namespaces/default/configmaps";
    private static final String CLUSTERS =
            "/apis/infrastructure.cluster.x-k8s.io/v1alpha1/namespaces/default/microvmclusters";
    private static final String PLANES =
            "/apis/controlplane.cluster.x-k8s.io/v1beta1/namespaces/default/kubeadmcontrolplanes";
    private static final Tree UNPLACED = Yaml.readTree(
            "{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmCluster, metadata: {name: a}, spec: {placement: {}}}");

    @AutoClose
    private final FakeApiServer server = FakeApiServer.builder()
            .release(ProviderRelease.V0_10_1)
            .clusterApi(ClusterApiVersion.V1BETA1)
            .start();

    private final Rest rest = new Rest(server.kubeconfig());

    private static Tree rendered(String kind) {
        return Labs.SMALL.render(ClusterApiVersion.V1BETA1).resources().stream()
                .filter(resource -> resource.kind().equals(kind))
                .map(resource -> Tree.from(resource.toTree()).withAt("a", "metadata", "name"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theProvidersWebhookDeniesInItsOwnWords() {
        Rest.Answer denial = rest.post(CLUSTERS, UNPLACED);

        assertThat(denial.code()).isEqualTo(422);
        assertThat(denial.message())
                .isEqualTo(
                        "admission webhook \"validation.microvmcluster.infrastructure.cluster.x-k8s.io\" denied the request:"
                                + " MicrovmCluster.infrastructure.cluster.x-k8s.io \"a\" is invalid: spec.placement: Forbidden: you must"
                                + " supply configuration for a placement option");
    }

    @Test
    void clusterApisWebhooksDefaultAndGuardTheScale() {
        Tree created = rest.post(PLANES, rendered("KubeadmControlPlane").without("spec", "replicas"))
                .body();

        assertThat(created.integer("spec", "replicas")).hasValue(1);
        assertThat(rest.merge(PLANES + "/a/scale", "spec: {replicas: 2}").message())
                .contains("validation-scale.", "even number");
    }

    @Test
    void aValueThatGoCannotReadIsABadRequest() {
        Rest.Answer denial = rest.post(
                PLANES, rendered("KubeadmControlPlane").withAt("10", "spec", "machineTemplate", "nodeDrainTimeout"));

        assertThat(denial.code()).isEqualTo(400);
        assertThat(denial.message())
                .isEqualTo("admission webhook \"default.kubeadmcontrolplane.controlplane.cluster.x-k8s.io\" denied the"
                        + " request: time: missing unit in duration \"10\"");
    }

    @Test
    void aFeatureThatIsOffByDefaultIsRefused() {
        Rest.Answer denial = rest.post(
                PLANES, rendered("KubeadmControlPlane").withAt("ignition", "spec", "kubeadmConfigSpec", "format"));

        assertThat(denial.code()).isEqualTo(422);
        assertThat(denial.message()).contains("KubeadmBootstrapFormatIgnition feature gate");
    }

    @Test
    void aMachinesSpecCanBeEditedSinceItsWebhooksNeverFire() {
        String machines = CLUSTERS.replace("microvmclusters", "microvmmachines");
        rest.post(
                machines,
                UNPLACED.with("kind", "MicrovmMachine")
                        .with("spec", rendered("MicrovmMachineTemplate").at("spec", "template", "spec")));

        Tree edited = rest.merge(machines + "/a", "spec: {vcpu: 7}").body();

        assertThat(edited.integer("spec", "vcpu")).hasValue(7);
        assertThat(edited.trees("spec", "networkInterfaces").get(0)).doesNotContainKey("guestMac");
    }

    @Test
    void anUnreachableWebhookFailsClosedOrOpen() {
        List.of(Fault.webhookRefusesConnections(), Fault.webhookServiceMissing(), Fault.webhookFailsOpen())
                .forEach(server.faults()::add);

        assertThat(rest.post(CLUSTERS, UNPLACED).message())
                .startsWith(
                        "Internal error occurred: failed calling webhook \"default.microvmcluster.infrastructure.cluster.x-k8s.io\":"
                                + " failed to call webhook: Post \"https://capmvm-webhook-service.capmvm-system.svc:443/mutate-")
                .endsWith("connect: connection refused");
        assertThat(rest.post(CLUSTERS, UNPLACED).message()).endsWith("service \"capmvm-webhook-service\" not found");
        assertThat(rest.post(CLUSTERS, UNPLACED).code()).isEqualTo(201);
    }

    @Test
    void aTestsRulesMutateThenValidateAndMayCallTheServer() {
        server.addAdmissionRule(AdmissionRule.validating("quota.example", "ConfigMap", request -> {
            request.warn("stamp " + request.object().get("data", "stamp").orElseThrow());
            if (!rest.get(MAPS).names().isEmpty()) {
                request.deny("one is enough");
            }
        }));
        server.addAdmissionRule(AdmissionRule.mutating(
                "stamp.example", "ConfigMap", request -> request.object().with(List.of("data", "stamp"), "x")));

        Rest.Answer first = rest.post(MAPS, named("a"));
        Rest.Answer second = rest.post(MAPS, named("b"));

        assertThat(first.body().string("data", "stamp")).isEqualTo("x");
        assertThat(first.warnings()).containsExactly("299 - \"stamp x\"");
        assertThat(second.code()).isEqualTo(403);
        assertThat(second.message()).isEqualTo("admission webhook \"quota.example\" denied the request: one is enough");
    }

    @Test
    void aRuleOfTheBuilderOutlastsAResetAndSeesWhatIsAsked() {
        AdmissionRule rule = AdmissionRule.validating(
                "echo.example",
                "ConfigMap",
                request -> request.warn(request.dryRun() + " "
                        + request.previous().map(Resource::name).orElse("new")));
        try (FakeApiServer own = FakeApiServer.builder().addAdmissionRule(rule).start()) {
            own.reset();
            Rest client = new Rest(own.kubeconfig());

            assertThat(client.post(MAPS, named("a")).warnings()).containsExactly("299 - \"false new\"");
            assertThat(client.merge(MAPS + "/a?dryRun=All", "data: {k: v}").warnings())
                    .containsExactly("299 - \"true a\"");
        }
    }

    @Test
    void aRuleCanGuardDeletesOrASubresource() {
        AdmissionRule never = AdmissionRule.validating("never.example", "Namespace", request -> request.deny("no"));
        server.addAdmissionRule(never.onDelete());
        server.addAdmissionRule(never.onSubresource("status"));

        assertThat(rest.post("/api/v1/namespaces", named("a")).code()).isEqualTo(201);
        assertThat(rest.merge("/api/v1/namespaces/a/status", "{}").code()).isEqualTo(403);
        assertThat(rest.delete("/api/v1/namespaces/a").code()).isEqualTo(403);
    }

    @Test
    void aRuleThatThrowsFailsTheWrite() {
        server.addAdmissionRule(AdmissionRule.validating(
                "broken.example",
                "ConfigMap",
                request -> request.warn(request.previous().orElseThrow().name())));

        assertThat(rest.post(MAPS, named("a")).message())
                .contains("failed calling webhook \"broken.example\"", "NoSuchElementException");
        assertThat(rest.get(MAPS).names()).isEmpty();
    }
}
