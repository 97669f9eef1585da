package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Typed reads from one fake API server that holds 1,000 machines. */
@State(Scope.Benchmark)
public class ClientReads {
    private static final int STORED = 1000;

    private final FakeApiServer server =
            FakeApiServer.builder().release(ProviderRelease.V0_10_1).start();
    private final MicrovmClient client =
            MicrovmClient.builder().server(server.url()).build();
    private final Resources<MicrovmMachine> machines =
            client.resources(MicrovmMachine.TYPE).inNamespace("default");
    private final GenericKubernetesApi<Pojos.Official, Pojos.OfficialList> official = new GenericKubernetesApi<>(
            Pojos.Official.class,
            Pojos.OfficialList.class,
            Machines.GROUP,
            "v1alpha1",
            "microvmmachines",
            new ApiClient().setBasePath(server.url().toString()));

    @Setup
    public void fill() throws ApiException {
        for (int number = 0; number < STORED; number++) {
            machines.create(MicrovmMachine.fromTree(Json.readTree(Machines.json(number))));
        }
        Checks.same(
                List.of(STORED, STORED),
                List.of(oursList().size(), officialList().size()));
    }

    @TearDown
    public void close() {
        client.close();
        server.close();
    }

    @Benchmark
    public Object oursGet() {
        return machines.get(Machines.name(0));
    }

    @Benchmark
    public Object officialGet() throws ApiException {
        return official.get("default", Machines.name(0)).throwsApiException().getObject();
    }

    @Benchmark
    public List<?> oursList() {
        return machines.list();
    }

    @Benchmark
    public List<?> officialList() throws ApiException {
        return official.list("default").throwsApiException().getObject().getItems();
    }
}
