package dev.microvm.sdk.testing.validation;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinSchemas;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import dev.microvm.sdk.testing.Labs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Changes valid documents at random. */
final class Mutator {
    private static final List<Object> TEXTS = List.of(
            "",
            "text",
            "UPPER case",
            "tap",
            "a/b/c",
            "YQ==",
            "10s",
            "25%",
            "RollingUpdate",
            "2026-01-01T00:00:00Z",
            "a".repeat(64),
            "a".repeat(254),
            "a".repeat(513));
    private static final List<Object> NUMBERS = List.of(0L, 1L, -1L, 30L, 1023L, 1024L, 70_000L, 1L << 31);
    private static final List<Object> OTHERS = Arrays.asList(
            null,
            1.5,
            true,
            Tree.EMPTY,
            Tree.of("name", "x"),
            Tree.of("a b", 1),
            List.of(),
            List.of("text"),
            List.of(1L));

    private final Random random;
    private final List<Tree> seeds;
    private final List<Tree> crds = new ArrayList<>();

    Mutator(long seed, ProviderRelease release, ClusterApiVersion version) {
        random = new Random(seed);
        crds.addAll(BundledCrds.provider(release));
        crds.addAll(BundledCrds.clusterApi(version));
        String group = version.equals(ClusterApiVersion.V1BETA1)
                ? "apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1"
                : "apiGroup: infrastructure.cluster.x-k8s.io";
        Manifests others = Template.read(Mutator.class.getResourceAsStream("seeds.yaml"), "seeds.yaml")
                .render(Map.of("API", version.value(), "GROUP", group));
        seeds = Labs.SMALL.withNamespace(Optional.empty()).render(version).and(others).resources().stream()
                .map(resource -> Tree.from(resource.toTree()))
                .toList();
    }

    List<Tree> seeds() {
        return seeds;
    }

    Tree next() {
        return mutate(pick(seeds));
    }

    /** Returns a copy that differs in one to three places, but not in its type. */
    Tree mutate(Tree seed) {
        Tree body = seed.without("apiVersion").without("kind");
        Tree changed = body;
        for (int rounds = 1 + random.nextInt(3); rounds > 0 || changed.equals(body); rounds--) {
            changed = object(changed, schemaOf(seed), true);
        }
        return changed.with("apiVersion", seed.get("apiVersion")).with("kind", seed.get("kind"));
    }

    Schema schemaOf(Tree seed) {
        String apiVersion = seed.string("apiVersion");
        return BuiltinSchemas.find(apiVersion, seed.string("kind"))
                .orElseGet(() -> crds.stream()
                        .filter(crd -> crd.string("spec", "names", "kind").equals(seed.string("kind")))
                        .flatMap(crd -> CustomSchema.of(crd, ApiVersions.version(apiVersion)).stream())
                        .findFirst()
                        .orElseThrow())
                .root();
    }

    private Object value(Object value, Schema schema) {
        if (value instanceof Tree object && random.nextInt(12) > 0) {
            return object(object, schema, false);
        }
        if (value instanceof List<?> list && !list.isEmpty() && random.nextInt(8) > 0) {
            List<Object> items = new ArrayList<>(list);
            int index = random.nextInt(items.size());
            if (random.nextInt(6) == 0) {
                items.add(items.get(index));
            } else {
                items.set(index, value(items.get(index), schema == null ? null : schema.items()));
            }
            return items;
        }
        return schema != null && random.nextBoolean() ? plausible(schema) : pick(pick(List.of(TEXTS, NUMBERS, OTHERS)));
    }

    private Tree object(Tree object, Schema schema, boolean root) {
        List<String> absent = schema == null || root
                ? List.of()
                : schema.propertyNames().stream()
                        .filter(name -> !object.containsKey(name))
                        // These say where and when an object is stored, and are not judged as its content.
                        .filter(name -> !schema.propertyNames().contains("managedFields"))
                        .sorted()
                        .toList();
        int choice = random.nextInt(root ? 60 : 24);
        if (choice < 5 && !absent.isEmpty()) {
            String name = pick(absent);
            return object.with(name, plausible(schema.property(name)));
        }
        if (choice == 5 || object.isEmpty()) {
            return object.with("extra", pick(TEXTS));
        }
        String key = pick(List.copyOf(object.keySet()));
        if (key.equals("metadata") && object.size() > 1 && random.nextInt(6) > 0) {
            // Metadata is alike in every kind, so most changes go elsewhere.
            return object(object, schema, root);
        }
        return switch (choice) {
            case 6, 7 -> object.without(key);
            case 8 -> object.without(key).with(key.toUpperCase(Locale.ROOT), object.get(key));
            default -> object.with(key, value(object.get(key), schema == null ? null : schema.field(key)));
        };
    }

    /** Returns a value of the right type, which may still break a bound or lack a required field. */
    private Object plausible(Schema schema) {
        return switch (schema.type()) {
            case "object" -> {
                Tree.Builder object = Tree.builder();
                schema.propertyNames().stream()
                        .sorted()
                        .filter(name -> !schema.propertyNames().contains("managedFields"))
                        .filter(name -> random.nextInt(schema.propertyNames().size()) < 2)
                        .forEach(name -> object.put(name, plausible(schema.property(name))));
                yield object.build();
            }
            case "array" -> List.of(plausible(schema.items()));
            case "integer" -> pick(NUMBERS);
            case "boolean" -> random.nextBoolean();
            default -> random.nextBoolean() ? "text" : pick(TEXTS);
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
