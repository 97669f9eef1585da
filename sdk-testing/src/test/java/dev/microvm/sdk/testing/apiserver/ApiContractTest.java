package dev.microvm.sdk.testing.apiserver;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.apiserver.Rest.gadget;
import static dev.microvm.sdk.testing.apiserver.Rest.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import dev.microvm.sdk.testing.apiserver.Rest.Answer;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the behaviour that the fake and the real API server must share. */
@Tag("contract")
@MicrovmTest(shared = true)
class ApiContractTest {
    private static Rest rest;
    private String namespace;
    private String gadgets;
    private String maps;

    @BeforeAll
    static void install(FakeEnvironment fake) {
        rest = new Rest(fake.kubeconfig());
        rest.installGadgets();
    }

    @BeforeEach
    void enterNamespace() {
        namespace = rest.newNamespace();
        gadgets = Rest.gadgetsIn(namespace);
        maps = "/api/v1/namespaces/" + namespace + "/configmaps";
    }

    @Test
    void theApiServerPropertyChoosesTheServer() {
        assertThat(rest.get("/version").body().string("gitVersion").endsWith("+fake"))
                .isEqualTo(!"real".equals(System.getProperty("microvm.apiServer")));
    }

    @Test
    void aCreateIsPrunedDefaultedAndValidated() {
        Answer created = rest.post(gadgets, gadget("a", "{spec: {typo: 1}, status: {state: new}}"));

        assertThat(created.body().without("metadata"))
                .isEqualTo(gadget("a", "spec: {count: 1}").without("metadata"));
        assertThat(created.warnings()).containsExactly("299 - \"unknown field \\\"spec.typo\\\"\"");
        assertThat(rest.post(gadgets + "?fieldValidation=Strict", gadget("b", "spec: {typo: 1}"))
                        .code())
                .isEqualTo(400);
        assertThat(rest.post(gadgets, gadget("b", "spec: {count: 100}")).message())
                .isEqualTo(
                        "Gadget.test.example \"b\" is invalid: spec.count: Invalid value: 100: spec.count in body should be less than or equal to 99");
    }

    @Test
    void aStaleUpdateConflictsAndANoOpUpdateChangesNothing() {
        Answer created = rest.post(gadgets, gadget("a", "spec: {}"));

        assertThat(rest.put(gadgets + "/a", created.body()).version()).isEqualTo(created.version());
        assertThat(rest.merge(gadgets + "/a", "spec: {count: 2}").body().integer("metadata", "generation"))
                .hasValue(2);
        assertThat(rest.put(gadgets + "/a", created.body()).code()).isEqualTo(409);
    }

    @Test
    void statusAndScaleWriteOnlyTheirParts() {
        rest.post(gadgets, gadget("a", "spec: {}"));

        rest.merge(gadgets + "/a/status", "{spec: {mode: fast}, status: {count: 3}}");
        Tree scale = rest.merge(gadgets + "/a/scale", "spec: {replicas: 4}").body();

        assertThat(scale.tree("status")).isEqualTo(Tree.of("replicas", 3));
        assertThat(rest.get(gadgets + "/a").body().tree("spec")).isEqualTo(Tree.of("count", 4));
    }

    @Test
    void appliersShareAListAndConflictOnAField() {
        rest.apply(gadgets + "/a?fieldManager=one", gadget("a", "spec: {mode: fast, parts: [{id: a}]}"));
        Tree second = gadget("a", "spec: {mode: slow, parts: [{id: b}]}");

        assertThat(rest.apply(gadgets + "/a?fieldManager=two", second).message())
                .isEqualTo("Apply failed with 1 conflict: conflict with \"one\": .spec.mode");
        assertThat(rest.apply(gadgets + "/a?fieldManager=two&force=true", second)
                        .body()
                        .trees("spec", "parts"))
                .hasSize(2);
        assertThat(rest.apply(gadgets + "/a?fieldManager=one", gadget("a", "{}"))
                        .body()
                        .tree("spec"))
                .isEqualTo(Yaml.readTree("{count: 1, mode: slow, parts: [{id: b, spare: false}]}"));
    }

    @Test
    void aJsonPatchIsAllOrNothing() {
        rest.post(gadgets, gadget("a", "spec: {words: [b]}"));
        Tree insert = Tree.of("op", "add", "path", "/spec/words/0", "value", "a");
        Tree failing = Tree.of("op", "test", "path", "/spec/count", "value", 5);

        assertThat(rest.send("PATCH", gadgets + "/a", Patches.JSON, List.of(insert, failing))
                        .code())
                .isEqualTo(422);
        assertThat(rest.send("PATCH", gadgets + "/a", Patches.JSON, List.of(insert))
                        .body()
                        .strings("spec", "words"))
                .containsExactly("a", "b");
    }

    @Test
    void aStrategicPatchMergesKeyedLists() {
        rest.post(maps, named("a").withAt(List.of("x.example/a", "x.example/b"), "metadata", "finalizers"));
        Tree patch = Yaml.readTree(
                "metadata: {finalizers: [x.example/c], $deleteFromPrimitiveList/finalizers: [x.example/a]}");

        assertThat(rest.send("PATCH", maps + "/a", Patches.STRATEGIC, patch)
                        .body()
                        .strings("metadata", "finalizers"))
                .containsExactly("x.example/c", "x.example/b");
    }

    @Test
    void aTransitionRuleGuardsAField() {
        rest.post(gadgets, gadget("a", "spec: {serial: one}"));

        assertThat(rest.merge(gadgets + "/a", "spec: {serial: two}").message()).endsWith("cannot change");
    }

    @Test
    void anotherVersionShowsOnlyItsFields() {
        rest.post(gadgets, gadget("a", "spec: {mode: fast}"));

        assertThat(rest.get(gadgets.replace("v1", "v2") + "/a").body().without("metadata"))
                .isEqualTo(Yaml.readTree("{apiVersion: test.example/v2, kind: Gadget, spec: {mode: fast}}"));
    }

    @Test
    void laterPagesShowTheListAsItWas() {
        List.of("a", "b", "d").forEach(name -> rest.post(maps, named(name)));
        Answer first = rest.get(maps + "?limit=1");
        rest.delete(maps + "/b");
        rest.post(maps, named("c"));

        assertThat(rest.get(maps + "?continue=" + first.body().string("metadata", "continue"))
                        .names())
                .containsExactly("b", "d");
        assertThat(rest.get(maps).names()).containsExactly("a", "c", "d");
    }

    @Test
    void aTableHasThePrinterColumns() {
        rest.post(gadgets, gadget("a", "spec: {parts: [{id: z, weight: 1}, {id: a, weight: 7}]}"));

        Answer table =
                rest.send("GET", gadgets, Map.of("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io"), null);

        assertThat(table.body().trees("rows").get(0).list("cells")).containsExactly("a", "7");
    }

    @Test
    void aWatchSeesObjectsEnterAndLeaveItsSelection() throws IOException {
        String start = rest.post(gadgets, gadget("a", "{}")).version();
        rest.merge(gadgets + "/a", "metadata: {labels: {tier: gold}}");
        rest.merge(gadgets + "/a", "spec: {count: 2}");
        rest.merge(gadgets + "/a", "metadata: {labels: null}");

        try (Rest.Events events = rest.watch(gadgets, "labelSelector=tier&resourceVersion=" + start)) {
            assertThat(List.of(events.nextSummary(), events.nextSummary(), events.nextSummary()))
                    .containsExactly("ADDED a", "MODIFIED a", "DELETED a");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Background", "Foreground", "Orphan"})
    void thePolicyDecidesWhatBecomesOfDependents(String policy) {
        Tree owner = rest.post(maps, named("owner")).body();
        rest.post(maps, ownedBy(owner, "held").withAt(List.of("test.example/hold"), "metadata", "finalizers"));
        // Once the collector has taken an object whose owner never existed, it knows the ones before it.
        rest.post(maps, ownedBy(owner.withAt("absent", "metadata", "uid"), "stray"));
        eventually(() -> assertThat(rest.get(maps + "/stray").code()).isEqualTo(404));

        rest.delete(maps + "/owner?propagationPolicy=" + policy);

        String changed = policy.equals("Orphan") ? "ownerReferences" : "deletionTimestamp";
        eventually(() -> assertThat(
                        rest.get(maps + "/held").body().tree("metadata").containsKey(changed))
                .isNotEqualTo(policy.equals("Orphan")));
        if (policy.equals("Foreground")) {
            assertThat(rest.get(maps + "/owner").code()).isEqualTo(200);
        }
        rest.merge(maps + "/held", "metadata: {finalizers: null}");
        eventually(() -> assertThat(rest.get(maps + "/owner").code()).isEqualTo(404));
        assertThat(rest.get(maps + "/held").code()).isEqualTo(policy.equals("Orphan") ? 200 : 404);
    }

    @Test
    void aNamespaceTakesItsContentsWithIt() {
        rest.post(gadgets, gadget("a", "metadata: {finalizers: [test.example/hold]}"));

        rest.delete("/api/v1/namespaces/" + namespace);

        eventually(() -> assertThat(rest.get(gadgets + "/a").body().at("metadata", "deletionTimestamp"))
                .isNotNull());
        assertThat(rest.post(maps, named("late")).code()).isEqualTo(403);
        rest.merge(gadgets + "/a", "metadata: {finalizers: null}");
        eventually(() ->
                assertThat(rest.get("/api/v1/namespaces/" + namespace).code()).isEqualTo(404));
    }

    @Test
    void aCrdWithoutAStructuralSchemaIsRefused() {
        Tree version =
                Yaml.readTree("{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: array}}}");

        Answer refusal = rest.post(Rest.CRDS, Rest.GADGETS.withAt(List.of(version), "spec", "versions"));

        assertThat(refusal.message())
                .contains("openAPIV3Schema.items: Required value: must be specified", "must be object at the root");
    }

    @Test
    void aSecretsStringDataIsMergedIntoItsData() {
        Tree secret = rest.post(
                        maps.replace("configmaps", "secrets"), named("a").withAt("v", "stringData", "k"))
                .body();

        assertThat(secret.without("metadata"))
                .isEqualTo(Yaml.readTree("{apiVersion: v1, kind: Secret, type: Opaque, data: {k: dg==}}"));
    }

    @Test
    void aSimulatedClusterComesUp(MicrovmClient client) {
        var cluster = client.clusters().apply(Labs.SMALL.withNamespace(namespace));

        cluster.awaitRunning(Labs.PATIENCE);

        assertThat(rest.get("/apis/cluster.x-k8s.io/v1beta1/namespaces/" + namespace + "/machines")
                        .body()
                        .trees("items"))
                .extracting(machine -> machine.string("status", "phase"))
                .containsExactly("Running", "Running");
    }

    private static Tree ownedBy(Tree owner, String name) {
        Tree reference = Tree.of(
                "apiVersion",
                "v1",
                "kind",
                "ConfigMap",
                "name",
                "owner",
                "uid",
                owner.at("metadata", "uid"),
                "blockOwnerDeletion",
                true);
        return named(name).withAt(List.of(reference), "metadata", "ownerReferences");
    }
}
