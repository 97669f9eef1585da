package dev.microvm.sdk.model.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.capi.v1beta1.BootstrapFile;
import dev.microvm.sdk.model.capi.v1beta1.KubeadmConfigSpec;
import dev.microvm.sdk.model.capi.v1beta1.KubeadmControlPlane;
import dev.microvm.sdk.model.capi.v1beta1.MachineDeployment;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmCluster;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ClusterBlueprintTest {
    private static final MachineProfile PROFILE = MachineProfile.builder()
            .rootImage("registry.example/node:1.33.4")
            .kernelImage("registry.example/kernel:6.1")
            .build();

    private static ClusterBlueprint.Builder lab() {
        return ClusterBlueprint.builder()
                .name("lab")
                .kubernetesVersion("v1.33.4")
                .controlPlaneEndpoint("192.0.2.25")
                .addHost("host-a.example:9090")
                .machine(PROFILE)
                .addWorkerPool("general", 5);
    }

    private static HostAccess.Builder secure(String endpoint) {
        return HostAccess.builder()
                .endpoint(endpoint)
                .caCertificate("CA")
                .clientCertificate("CERT")
                .clientKey("KEY");
    }

    private static Manifests render(ClusterBlueprint.Builder blueprint) {
        return blueprint.build().render(ClusterApiVersion.V1BETA1);
    }

    private static List<String> names(Manifests manifests) {
        return manifests.resources().stream()
                .map(object -> object.kind() + " " + object.name())
                .toList();
    }

    private static KubeadmConfigSpec kubeadm(ClusterBlueprint.Builder blueprint) {
        return render(blueprint)
                .all(KubeadmControlPlane.TYPE)
                .get(0)
                .spec()
                .kubeadmConfigSpec()
                .orElseThrow();
    }

    @Test
    void theNamesOfTheObjectsNeverChange() {
        // Another hash for the same blueprint would replace every machine of every user who upgrades the SDK.
        assertThat(names(render(lab())))
                .containsExactly(
                        "MicrovmCluster lab",
                        "MicrovmMachineTemplate lab-control-plane-a1bdcfc3",
                        "KubeadmControlPlane lab-control-plane",
                        "Cluster lab",
                        "MicrovmMachineTemplate lab-general-a1bdcfc3",
                        "KubeadmConfigTemplate lab-general-c5d3a3cd",
                        "MachineDeployment lab-general");
    }

    @Test
    void onlyThePoolWhoseProfileChangedGetsANewTemplate() {
        WorkerPool big =
                WorkerPool.of("general", 5).withMachine(PROFILE.withVcpu(8)).withHost("host-a.example:9090");

        Manifests changed = render(lab().workerPools(List.of(big)).putLabel("team", "blue"));

        assertThat(names(changed))
                .filteredOn(name -> !names(render(lab())).contains(name))
                .singleElement()
                .asString()
                .startsWith("MicrovmMachineTemplate lab-general-");
        assertThat(changed.all(MachineDeployment.TYPE)
                        .get(0)
                        .spec()
                        .template()
                        .orElseThrow()
                        .spec()
                        .failureDomain())
                .contains("host-a.example:9090");
    }

    @Test
    void everyObjectHasTheNamespaceAndTheLabels() {
        assertThat(render(lab().namespace("team").putLabel("tier", "edge")).resources())
                .allSatisfy(object -> {
                    assertThat(object.namespace()).isEqualTo("team");
                    assertThat(object.labels())
                            .isEqualTo(Map.of("tier", "edge", "cluster.x-k8s.io/cluster-name", "lab"));
                });
    }

    @Test
    void onlyV1beta1ReferencesNameTheNamespace() {
        ClusterBlueprint blueprint = lab().namespace("team").build();

        assertThat(ClusterApiVersion.known())
                .extracting(version -> Tree.from(
                                blueprint.render(version).resources().get(3).toTree())
                        .string("spec", "infrastructureRef", "namespace"))
                .containsExactly("team", "");
    }

    @Test
    void kubeVipUsesTheSuperAdminFileOnlyWhereKubeadmWritesOne() {
        KubeadmConfigSpec spec = kubeadm(lab());

        assertThat(spec.preKubeadmCommands())
                .singleElement()
                .asString()
                .contains("s#path: /etc/kubernetes/admin.conf#path: /etc/kubernetes/super-admin.conf#");
        assertThat(spec.files().get(0).content().orElseThrow()).containsOnlyOnce("path: /etc/kubernetes/admin.conf");
        assertThat(kubeadm(lab().kubernetesVersion("1.28.9")).preKubeadmCommands())
                .isEmpty();
    }

    @Test
    void anotherPortReachesKubeVipAndEveryApiServer() {
        KubeadmConfigSpec spec = kubeadm(lab().controlPlaneEndpoint("[2001:db8::25]:8443"));

        Tree tree = Tree.from(spec.toTree());
        assertThat(tree.integer("initConfiguration", "localAPIEndpoint", "bindPort"))
                .hasValue(8443);
        assertThat(tree.integer("joinConfiguration", "controlPlane", "localAPIEndpoint", "bindPort"))
                .hasValue(8443);
        Tree pod = Yaml.readTree(spec.files().get(0).content().orElseThrow());
        assertThat(pod.trees("spec", "containers").get(0).trees("env"))
                .contains(
                        Tree.of("name", "address", "value", "2001:db8::25"),
                        Tree.of("name", "port", "value", "8443"),
                        Tree.of("name", "vip_subnet", "value", "128"));
    }

    @Test
    void anExternalLoadBalancerLeavesKubeVipOut() {
        assertThat(kubeadm(lab().externalLoadBalancer(true)).files())
                .extracting(BootstrapFile::path)
                .isEmpty();
    }

    @Test
    void secretsAreRenderedFromTheHostsAccess() {
        ClusterBlueprint.Builder blueprint = lab().hosts(List.of())
                .addHost(secure("host-a.example:9090").token("hush").build())
                .addHost(secure("host-b.example:9090").caCertificate("OTHER").build());

        Manifests manifests = render(blueprint);

        assertThat(manifests.all(ResourceTypes.SECRET))
                .extracting(Resource::name, secret -> secret.get("data").orElseThrow())
                .containsExactly(
                        tuple("lab-host-tokens", Map.of("host-a.example", "aHVzaA==")),
                        tuple(
                                "lab-host-tls",
                                Map.of("tls.crt", "Q0VSVA==", "tls.key", "S0VZ", "ca.crt", "Q0EKT1RIRVI=")));
        assertThat(manifests.all(MicrovmCluster.TYPE).get(0).spec().tlsSecretRef())
                .contains("lab-host-tls");
        assertThat(blueprint.build().toString()).doesNotContain("hush", "KEY");
    }

    @Test
    void namedSecretsAreReferredToAndNotRendered() {
        Manifests manifests = render(lab().tokenSecret("tokens").tlsSecret("identity"));

        assertThat(manifests.all(ResourceTypes.SECRET)).isEmpty();
        assertThat(manifests.toYaml()).contains("basicAuthSecret: tokens", "tlsSecretRef: identity");
    }

    @Test
    void anAddonWithASecretIsKeptOutOfConfigMaps() {
        Manifests manifests =
                render(lab().addAddon(Addon.of("open", Manifests.of(Unstructured.of(ResourceTypes.NAMESPACE, "n"))))
                        .addAddon(Addon.of("closed", Manifests.of(Unstructured.of(ResourceTypes.SECRET, "s")))));

        assertThat(names(manifests))
                .endsWith("ConfigMap lab-addon-open", "Secret lab-addon-closed", "ClusterResourceSet lab-addons");
    }

    @Test
    void aPatchedTemplateIsRenamed() {
        Tree changes = Tree.EMPTY.withAt(List.of("reboot"), "spec", "template", "spec", "postKubeadmCommands");

        Manifests patched = render(lab().addPatch(ObjectPatch.of("KubeadmConfigTemplate", "lab-general", changes)));

        String name = new CapiObject(
                        Tree.from(patched.all(MachineDeployment.TYPE).get(0).toTree()))
                .bootstrapName();
        assertThat(names(patched)).contains("KubeadmConfigTemplate " + name);
        assertThat(names(render(lab()))).doesNotContain("KubeadmConfigTemplate " + name);
        assertThat(patched.toYaml()).contains("reboot");
    }

    static Stream<Arguments> mistakes() {
        HostAccess plain = HostAccess.ofPlaintext("host-b.example:9090");
        return Stream.of(
                arguments("name", lab().name("Lab")),
                arguments("namespace", lab().namespace("Team_Blue")),
                arguments("labels", lab().putLabel("cluster.x-k8s.io/cluster-name", "other")),
                arguments("kubernetesVersion", lab().kubernetesVersion("1.33")),
                arguments("controlPlaneEndpoint", lab().controlPlaneEndpoint("{{ ds.meta_data }}")),
                arguments("kubeVipImage", lab().kubeVipImage("image\ncommand: [sh]")),
                arguments("kubeVipInterface", lab().kubeVipInterface("$(reboot)")),
                arguments("hosts", lab().hosts(List.of())),
                arguments("workerPools[1].name", lab().addWorkerPool("general", 1)),
                arguments("workerPools[1].name", lab().addWorkerPool("control-plane", 1)),
                arguments("workerPools[1].replicas", lab().addWorkerPool("few", -1)),
                arguments(
                        "workerPools[1].host",
                        lab().addWorkerPool(WorkerPool.of("far", 1).withHost("host-a"))),
                arguments(
                        "addons[0].yaml",
                        lab().addAddon(Addon.builder().name("cni").yaml("a: [").build())),
                arguments("hosts[1].access", lab().addHost(plain.withPlaintext(false))),
                arguments("hosts[1].access", lab().addHost(plain).tlsSecret("identity")),
                arguments(
                        "hosts[1].access",
                        lab().addHost(plain.withProxy("http://a.example:1")).proxy("http://b.example:1")),
                arguments(
                        "hosts[1].access",
                        lab().addHost(HostAccess.ofPlaintext("[2001:db8::1]:9090")
                                .withToken("t"))),
                arguments(
                        "hosts[2].access",
                        lab().addHost(plain.withToken("one"))
                                .addHost(plain.withEndpoint("host-b.example:1").withToken("two"))),
                arguments(
                        "hosts[2].access",
                        lab().addHost(secure("b.example:1").build())
                                .addHost(secure("c.example:1")
                                        .clientCertificate("OTHER")
                                        .build())),
                arguments("patches[0]", lab().addPatch(ObjectPatch.of("Cluster", "lib", Map.of()))),
                arguments(
                        "patches[0]",
                        lab().addPatch(ObjectPatch.of("Cluster", "lab", Map.of("metadata", Map.of("name", "x"))))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void whatCannotBeRenderedIsRefusedByField(String field, ClusterBlueprint.Builder blueprint) {
        assertThatExceptionOfType(InvalidException.class)
                .isThrownBy(() -> render(blueprint))
                .satisfies(refusal -> assertThat(refusal.violations())
                        .extracting(Violation::field)
                        .containsExactly(field));
    }
}
