package dev.microvm.sdk.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Expands a kind's named shapes into an ordinary CustomResourceDefinition. */
final class CrdWriter {
    private static final Map<String, Object> SCALE = Map.of(
            "specReplicasPath", ".spec.replicas",
            "statusReplicasPath", ".status.replicas",
            "labelSelectorPath", ".status.selector");

    private CrdWriter() {}

    static Map<String, Object> crd(Kind kind, String version, String contract) {
        Map<String, Object> names = new HashMap<>(Map.of(
                "kind", kind.name(),
                "listKind", kind.name() + "List",
                "singular", kind.singular(),
                "plural", kind.plural()));
        putUnlessEmpty(names, "shortNames", kind.shortNames());
        putUnlessEmpty(names, "categories", kind.categories());
        return Map.of(
                "apiVersion",
                "apiextensions.k8s.io/v1",
                "kind",
                "CustomResourceDefinition",
                "metadata",
                Map.of(
                        "name",
                        kind.plural() + "." + kind.group(),
                        "labels",
                        Map.of("cluster.x-k8s.io/" + contract, version)),
                "spec",
                Map.of(
                        "group",
                        kind.group(),
                        "names",
                        names,
                        "scope",
                        "Namespaced",
                        "versions",
                        List.of(version(kind, version))));
    }

    private static Map<String, Object> version(Kind kind, String name) {
        Map<String, Object> root = object(
                kind.shape(),
                Map.of(
                        "apiVersion", Map.of("type", "string"),
                        "kind", Map.of("type", "string"),
                        "metadata", Map.of("type", "object")));
        root.put("description", kind.shape().about());
        Map<String, Object> subresources = new HashMap<>();
        if (kind.shape().fields().stream().anyMatch(field -> field.name().equals("status"))) {
            subresources.put("status", Map.of());
        }
        if (kind.scales()) {
            subresources.put("scale", SCALE);
        }
        Map<String, Object> version = new HashMap<>(
                Map.of("name", name, "served", true, "storage", true, "schema", Map.of("openAPIV3Schema", root)));
        if (!subresources.isEmpty()) {
            version.put("subresources", subresources);
        }
        putUnlessEmpty(
                version,
                "additionalPrinterColumns",
                kind.columns().stream().map(CrdWriter::column).toList());
        return version;
    }

    private static Map<String, Object> column(String line) {
        String[] parts = line.split(" \\| ", -1);
        if (parts.length < 3 || parts.length > 4) {
            throw new SchemaException("A column reads NAME | TYPE | PATH [| PRIORITY], not " + line);
        }
        Map<String, Object> column = new HashMap<>(Map.of("name", parts[0], "type", parts[1], "jsonPath", parts[2]));
        if (parts.length == 4) {
            column.put("priority", Long.parseLong(parts[3]));
        }
        return column;
    }

    private static Map<String, Object> schema(Use use) {
        Map<String, Object> schema = new HashMap<>();
        if (use.type() instanceof Type.Scalar scalar) {
            schema.putAll(scalar(scalar));
        } else if (use.type() instanceof Type.Enumeration enumeration) {
            schema.put("type", "string");
            putUnlessEmpty(schema, "enum", use.is("unchecked") ? List.of() : enumeration.values());
        } else if (use.type() instanceof Type.Shape shape) {
            schema.putAll(object(shape, Map.of()));
        } else if (use.type() instanceof Type.Open open) {
            schema.putAll(schema(new Use(open.shape().get(), Set.of(), Map.of())));
        } else if (use.type() instanceof Type.MapOf map) {
            schema.putAll(Map.of("type", "object", "additionalProperties", schema(map.value())));
        } else if (use.type() instanceof Type.ListOf list) {
            schema.putAll(Map.of("type", "array", "items", schema(list.item())));
            if (use.is("atomic")) {
                schema.put("x-kubernetes-list-type", "atomic");
            }
            use.setting("keys")
                    .ifPresent(keys -> schema.putAll(Map.of(
                            "x-kubernetes-list-type", "map", "x-kubernetes-list-map-keys", List.of(keys.split(",")))));
        }
        for (String end : List.of("min", "max")) {
            use.setting(end).ifPresent(bound -> schema.put(end + measure(schema), Long.parseLong(bound)));
        }
        use.setting("pattern").ifPresent(pattern -> schema.put("pattern", pattern));
        use.setting("default").ifPresent(json -> schema.put("default", new JsonText.Raw(json)));
        return schema;
    }

    /** Returns what follows "min" or "max" in the keyword that bounds this sort of value. */
    private static String measure(Map<String, Object> schema) {
        return switch (String.valueOf(schema.get("type"))) {
            case "string" -> "Length";
            case "integer" -> "imum";
            case "array" -> "Items";
            case "object" -> "Properties";
            default -> throw new SchemaException("This type takes no bounds: " + schema);
        };
    }

    private static Map<String, Object> scalar(Type.Scalar scalar) {
        return switch (scalar) {
            case STRING -> Map.of("type", "string");
            case BOOL -> Map.of("type", "boolean");
            case INT32, INT64 -> Map.of("type", "integer", "format", scalar.word);
            case TIME -> Map.of("type", "string", "format", "date-time");
            case BYTES -> Map.of("type", "string", "format", "byte");
            case ANY -> Map.of("x-kubernetes-preserve-unknown-fields", true);
            case INT_OR_STRING ->
                Map.of(
                        "x-kubernetes-int-or-string",
                        true,
                        "anyOf",
                        List.of(Map.of("type", "integer"), Map.of("type", "string")));
        };
    }

    private static Map<String, Object> object(Type.Shape shape, Map<String, Object> otherProperties) {
        Map<String, Object> properties = new HashMap<>(otherProperties);
        List<String> required = new ArrayList<>();
        for (Field field : shape.fields()) {
            Map<String, Object> property = schema(field.use());
            property.put("description", field.about());
            properties.put(field.name(), property);
            if (field.use().is("required")) {
                required.add(field.name());
            }
        }
        Map<String, Object> schema = new HashMap<>(Map.of("type", "object", "properties", properties));
        putUnlessEmpty(schema, "required", required.stream().sorted().toList());
        if (shape.atomic()) {
            schema.put("x-kubernetes-map-type", "atomic");
        }
        return schema;
    }

    private static void putUnlessEmpty(Map<String, Object> target, String key, List<?> items) {
        if (!items.isEmpty()) {
            target.put(key, items);
        }
    }
}
