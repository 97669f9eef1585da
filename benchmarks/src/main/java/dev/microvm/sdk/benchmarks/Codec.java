package dev.microvm.sdk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kubernetes.client.openapi.JSON;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** JSON to a typed object and back, each library from and to the form that its own client uses: bytes or a string. */
@State(Scope.Benchmark)
public class Codec {
    private final String text = Machines.json(0);
    private final byte[] bytes = text.getBytes(UTF_8);
    private final Gson gson = JSON.getGson();
    private final KubernetesSerialization jackson = new KubernetesSerialization();

    @Setup
    public void checkThatNothingIsLost() {
        for (Tree result : List.of(Json.readTree(ours()), Json.readTree(gson()), Json.readTree(jackson()))) {
            Checks.same(Json.readTree(bytes).tree("spec"), result.tree("spec"));
            Checks.same(Json.readTree(bytes).tree("metadata", "labels"), result.tree("metadata", "labels"));
        }
    }

    @Benchmark
    public byte[] ours() {
        return Json.toBytes(MicrovmMachine.fromTree(Json.readTree(bytes)).toTree());
    }

    @Benchmark
    public String gson() {
        return gson.toJson(gson.fromJson(text, Pojos.Official.class));
    }

    @Benchmark
    public String jackson() {
        return jackson.asJson(jackson.unmarshal(text, Pojos.Fabric8.class));
    }
}
