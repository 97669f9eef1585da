package dev.microvm.sdk.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One valid machine against the provider's schema. Ours also applies the API server's rules for metadata. */
@State(Scope.Benchmark)
public class SchemaCheck {
    private final Tree crd = BundledCrds.provider(ProviderRelease.V0_10_1).stream()
            .filter(candidate -> candidate.string("spec", "names", "kind").equals("MicrovmMachine"))
            .findFirst()
            .orElseThrow();
    private final ObjectMapper mapper = new ObjectMapper();
    private final KindSchema schema = CustomSchema.of(crd, "v1alpha1").orElseThrow();
    private final Schema peer = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_4)
            .getSchema(mapper.<JsonNode>valueToTree(
                    crd.trees("spec", "versions").get(0).tree("schema", "openAPIV3Schema")));
    private final Tree machine = Json.readTree(Machines.json(0));
    private final JsonNode node = mapper.valueToTree(machine);

    @Setup
    public void checkThatBothJudgeAlike() {
        Tree bad = machine.withAt(0, "spec", "vcpu");
        Checks.same(
                List.of(0, 0, 1, 1),
                List.of(
                        ours().size(),
                        networknt().size(),
                        schema.validate(bad, null).errors().size(),
                        peer.validate(mapper.<JsonNode>valueToTree(bad)).size()));
    }

    @Benchmark
    public List<?> ours() {
        return schema.validate(machine, null).errors();
    }

    @Benchmark
    public List<?> networknt() {
        return peer.validate(node);
    }
}
