package dev.microvm.sdk.testing.apiserver;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.MicrovmTest;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kubernetes.client.custom.V1Patch;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ConfigMapList;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesApi;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import io.kubernetes.client.util.generic.dynamic.Dynamics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Drives both servers with clients that know nothing of this project. */
@Tag("contract")
@MicrovmTest(shared = true)
class OtherClientsContractTest {
    private static Rest rest;
    private static ApiClient official;

    @AutoClose
    private static KubernetesClient fabric8;

    private final String namespace = rest.newNamespace();

    @BeforeAll
    static void connect(FakeEnvironment fake) {
        rest = new Rest(fake.kubeconfig());
        rest.installGadgets();
        official = Rest.apiClient(fake.kubeconfig()).setReadTimeout(0);
        fabric8 = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(fake.kubeconfig()))
                .build();
    }

    @Test
    void theOfficialGenericApiWritesACustomResource() throws ApiException {
        DynamicKubernetesApi gadgets = new DynamicKubernetesApi("test.example", "v1", "gadgets", official);
        DynamicKubernetesObject created = gadgets.create(Dynamics.newFromJson(gadget()))
                .throwsApiException()
                .getObject();

        gadgets.updateStatus(created, unused -> Map.of("state", "used")).throwsApiException();
        gadgets.patch(namespace, "a", V1Patch.PATCH_FORMAT_JSON_MERGE_PATCH, new V1Patch("{\"spec\":{\"count\":5}}"))
                .throwsApiException();

        assertThat(gadgets.update(created).getHttpStatusCode()).isEqualTo(409);
        assertThat(gadgets.list(namespace).getObject().getItems())
                .singleElement()
                .satisfies(gadget -> {
                    assertThat(gadget.getRaw()
                                    .getAsJsonObject("spec")
                                    .get("count")
                                    .getAsInt())
                            .isEqualTo(5);
                    assertThat(gadget.getRaw()
                                    .getAsJsonObject("status")
                                    .get("state")
                                    .getAsString())
                            .isEqualTo("used");
                });
        gadgets.delete(namespace, "a").throwsApiException();
        assertThat(gadgets.get(namespace, "a").getHttpStatusCode()).isEqualTo(404);
    }

    @Test
    void theOfficialInformerFollowsWrites() throws ApiException {
        var maps =
                new GenericKubernetesApi<>(V1ConfigMap.class, V1ConfigMapList.class, "", "v1", "configmaps", official);
        maps.create(new V1ConfigMap()
                        .metadata(new V1ObjectMeta().namespace(namespace).name("before")))
                .throwsApiException();
        SharedInformerFactory factory = new SharedInformerFactory(official);
        SharedIndexInformer<V1ConfigMap> informer =
                factory.sharedIndexInformerFor(maps, V1ConfigMap.class, 0, namespace);
        factory.startAllRegisteredInformers();
        try {
            eventually(() -> assertThat(informer.getIndexer().listKeys()).containsExactly(namespace + "/before"));

            maps.create(new V1ConfigMap()
                            .metadata(new V1ObjectMeta().namespace(namespace).name("after")))
                    .throwsApiException();
            maps.delete(namespace, "before").throwsApiException();

            eventually(() -> assertThat(informer.getIndexer().listKeys()).containsExactly(namespace + "/after"));
        } finally {
            factory.stopAllRegisteredInformers();
        }
    }

    @Test
    void fabric8FindsACustomKindAndWritesIt() {
        var gadgets =
                fabric8.genericKubernetesResources("test.example/v1", "Gadget").inNamespace(namespace);
        GenericKubernetesResource wanted =
                fabric8.getKubernetesSerialization().unmarshal(gadget(), GenericKubernetesResource.class);
        GenericKubernetesResource applied = gadgets.resource(wanted).serverSideApply();

        gadgets.withName("a").scale(4);

        assertThat(gadgets.withName("a").get().<Integer>get("spec", "count")).isEqualTo(4);
        assertThatThrownBy(() -> gadgets.resource(applied).update())
                .isInstanceOfSatisfying(
                        KubernetesClientException.class,
                        e -> assertThat(e.getCode()).isEqualTo(409));
        assertThat(gadgets.withName("a").delete()).hasSize(1);
    }

    @Test
    void fabric8InformsAndWaits() {
        var maps = fabric8.configMaps().inNamespace(namespace);
        try (var informer = maps.inform()) {
            maps.resource(new ConfigMapBuilder()
                            .withNewMetadata()
                            .withName("a")
                            .endMetadata()
                            .build())
                    .create();
            maps.withName("a")
                    .edit(map -> new ConfigMapBuilder(map).addToData("k", "v").build());

            ConfigMap seen =
                    maps.withName("a").waitUntilCondition(map -> map.getData().containsKey("k"), 60, TimeUnit.SECONDS);
            eventually(() -> assertThat(informer.getStore().list())
                    .map(map -> map.getData())
                    .containsExactly(seen.getData()));
        }
    }

    private String gadget() {
        return Json.toText(Rest.gadget("a", "spec: {mode: fast}").withAt(namespace, "metadata", "namespace"));
    }
}
