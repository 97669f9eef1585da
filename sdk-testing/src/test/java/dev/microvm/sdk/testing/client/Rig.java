package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.simulation.Simulation;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A fake environment, with the questions that these tests ask of it. */
final class Rig implements AutoCloseable {
    final FakeApiServer server;
    final FakeHosts hosts;
    final MicrovmClient client;
    final Simulation simulation;
    final Clusters clusters;
    final FakeEnvironment environment;
    private final MicrovmClient unobserved;
    private final Layout layout;

    Rig(ClusterApiVersion version) {
        this(version, ProviderRelease.V0_10_1);
    }

    Rig(ClusterApiVersion version, ProviderRelease release) {
        environment =
                FakeEnvironment.builder().release(release).clusterApi(version).start();
        server = environment.apiServer();
        hosts = environment.hosts();
        client = environment.client();
        simulation = environment.simulation();
        clusters = client.clusters();
        unobserved = MicrovmClient.builder()
                .kubeconfigText(server.unobservedKubeconfig())
                .build();
        layout = Layout.of(version);
    }

    ClusterHandle running(ClusterBlueprint blueprint) {
        ClusterHandle cluster = clusters.apply(blueprint);
        cluster.awaitReady(PATIENCE);
        return cluster;
    }

    /** Makes the objects as kubectl would, with none of apply's labels. */
    ClusterHandle runningFromAnotherTool(ClusterBlueprint blueprint) {
        for (Resource object : blueprint.render(layout.version()).resources()) {
            all(Kind.named(object.kind()).orElseThrow())
                    .inNamespace("default")
                    .create(
                            Unstructured.fromTree(object.toTree()),
                            WriteOptions.builder().fieldManager("kubectl").build());
        }
        ClusterHandle cluster = clusters.find(blueprint.name()).orElseThrow();
        cluster.awaitReady(PATIENCE);
        return cluster;
    }

    Resources<Unstructured> all(Kind kind) {
        return unobserved.resources(kind.type(layout)).inAllNamespaces();
    }

    List<CapiObject> objects() {
        return Stream.of(Kind.values())
                .flatMap(kind -> all(kind).list().stream())
                .map(CapiObject::of)
                .toList();
    }

    /** Returns the requests so far that could change something, as in "patch Cluster lab". */
    List<String> writes() {
        return server.requests().stream()
                .filter(request -> !Set.of("get", "list", "watch").contains(request.verb())
                        && !request.kind().isEmpty())
                .filter(request -> request.parameter("dryRun").isEmpty())
                .map(request -> request.verb() + " " + request.kind() + " " + request.name())
                .toList();
    }

    void assertNothingIsLeft() {
        assertThat(objects()).isEmpty();
        assertThat(hosts.microvms()).isEmpty();
    }

    @Override
    public void close() {
        unobserved.close();
        environment.close();
    }
}
