package dev.microvm.sdk.model.internal.kubernetes.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that every generated kind round-trips, on documents that follow its schema and break it at random. */
class RoundTripTest {
    private static final List<Object> MISFITS = Arrays.asList(
            null, "", "x", 7L, 1L << 40, 1.5, true, List.of(), List.of("x", 1L), Map.of(), Map.of("k", List.of()));
    private static final List<String> TIMES = List.of(
            "2026-01-02T03:04:05Z", "2026-01-02T03:04:05.50Z", "2026-01-02T03:04:05-07:00", "2026-13-45T99:04:05Z");

    static Stream<Arguments> crds() {
        return Stream.concat(
                        ProviderRelease.known().stream().map(BundledCrds::provider),
                        ClusterApiVersion.known().stream().map(BundledCrds::clusterApi))
                .flatMap(List::stream)
                .map(crd -> arguments(crd.string("metadata", "name"), crd));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("crds")
    void readingAndWritingLosesNothing(String name, Tree crd) {
        Random random = new Random(name.hashCode());
        for (int i = 0; i < 60; i++) {
            Tree document = document(crd, random, 0.1);

            assertThat(Kinds.read(document).toTree()).isEqualTo(document);
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("crds")
    void everyFieldOfTheSchemaIsTyped(String name, Tree crd) {
        Random random = new Random(name.hashCode());
        for (int i = 0; i < 20; i++) {
            assertThat(Kinds.read(document(crd, random, 0)).toString())
                    .contains("extras=[]")
                    .doesNotContainPattern("extras=\\[\\w");
        }
    }

    private static Tree document(Tree crd, Random random, double misfits) {
        Tree version = crd.trees("spec", "versions").get(0);
        return object(version.tree("schema", "openAPIV3Schema"), random, misfits)
                .with("apiVersion", crd.string("spec", "group") + "/" + version.string("name"))
                .with("kind", crd.string("spec", "names", "kind"))
                .with("metadata", Tree.of("name", "n"));
    }

    private static Object value(Tree schema, Random random, double misfits) {
        if (random.nextDouble() < misfits) {
            return MISFITS.get(random.nextInt(MISFITS.size()));
        }
        return switch (schema.string("type")) {
            case "object" -> object(schema, random, misfits);
            case "array" ->
                Arrays.asList(
                        value(schema.tree("items"), random, misfits), value(schema.tree("items"), random, misfits));
            case "boolean" -> random.nextBoolean();
            case "integer" -> random.nextInt();
            case "string" ->
                schema.containsKey("format") ? TIMES.get(misfits > 0 ? random.nextInt(TIMES.size()) : 0) : "text";
            default -> random.nextBoolean() ? "25%" : 3;
        };
    }

    private static Tree object(Tree schema, Random random, double misfits) {
        Tree.Builder object = Tree.builder();
        Tree properties = schema.tree("properties");
        for (String name : properties.keySet()) {
            if (misfits == 0 || random.nextInt(4) > 0) {
                object.put(name, value(properties.tree(name), random, misfits));
            }
        }
        if (schema.containsKey("additionalProperties")) {
            object.put("one", value(schema.tree("additionalProperties"), random, misfits));
            object.put("two", value(schema.tree("additionalProperties"), random, misfits));
        } else if (random.nextDouble() < misfits) {
            object.put("unknown", MISFITS.get(random.nextInt(MISFITS.size())));
        }
        return object.build();
    }
}
