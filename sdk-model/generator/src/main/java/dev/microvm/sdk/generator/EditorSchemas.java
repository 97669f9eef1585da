package dev.microvm.sdk.generator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes the JSON Schemas with which editors complete and check files: one for blueprints, and one for each of the
 * provider's kinds. It runs after the model is compiled, and knows the model's classes only by name.
 */
public final class EditorSchemas {
    private static final SchemaVersion DIALECT = SchemaVersion.DRAFT_7;
    private static final List<String> PLURALS =
            List.of("microvmclusters", "microvmmachines", "microvmmachinetemplates");
    private static final ObjectMapper JSON = new ObjectMapper();

    private EditorSchemas() {}

    /** Takes the name of the blueprint's record, the directory of one release's CRDs, and the directory to write to. */
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        Path out = Files.createDirectories(Path.of(args[2]));
        Map<String, ObjectNode> kinds = new HashMap<>();
        for (String plural : PLURALS) {
            ObjectNode schema =
                    ofCrd(JSON.readTree(Path.of(args[1], plural + ".json").toFile()));
            kinds.put(plural, schema);
            write(schema, out);
        }
        write(ofRecord(Thread.currentThread().getContextClassLoader().loadClass(args[0]), kinds), out);
    }

    private static void write(JsonNode schema, Path directory) throws IOException {
        String kind = schema.at("/properties/kind/const").asText().toLowerCase(Locale.ROOT);
        Files.writeString(
                directory.resolve(kind + ".json"), schema.toPrettyString().replace("\r\n", "\n") + "\n");
    }

    private static ObjectNode ofCrd(JsonNode crd) {
        JsonNode version = crd.at("/spec/versions/0");
        ObjectNode schema = JSON.createObjectNode().put("$schema", DIALECT.getIdentifier());
        schema.setAll((ObjectNode) version.at("/schema/openAPIV3Schema"));
        tighten(schema);
        String apiVersion =
                crd.at("/spec/group").asText() + "/" + version.path("name").asText();
        schema.withObject("/properties/apiVersion").put("const", apiVersion);
        schema.withObject("/properties/kind")
                .put("const", crd.at("/spec/names/kind").asText());
        schema.withArray("/required").add("apiVersion").add("kind").add("metadata");
        return schema;
    }

    /** Turns what Kubernetes implies into plain JSON Schema: an object with named fields has no others. */
    private static void tighten(JsonNode node) {
        if (!(node instanceof ObjectNode schema)) {
            return;
        }
        schema.path("properties").forEach(EditorSchemas::tighten);
        tighten(schema.path("items"));
        tighten(schema.path("additionalProperties"));
        if (schema.has("properties")
                && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
            schema.put("additionalProperties", false);
        }
        if (schema.path("format").asText().startsWith("int")) {
            schema.remove("format");
        }
        schema.properties().removeIf(keyword -> keyword.getKey().startsWith("x-kubernetes-"));
    }

    private static ObjectNode ofRecord(Class<?> record, Map<String, ObjectNode> kinds) {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(DIALECT, OptionPreset.PLAIN_JSON)
                .with(Option.INLINE_ALL_SCHEMAS, Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES)
                .with(Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT);
        config.forTypesInGeneral()
                .withCustomDefinitionProvider(
                        (type, context) -> type.getErasedType().getSimpleName().equals("Tree")
                                ? new CustomDefinition(JSON.createObjectNode().put("type", "object"), true)
                                : null);
        config.forFields()
                .withRequiredCheck(field -> Boolean.parseBoolean(doc(field, "required")))
                .withInstanceAttributeOverride((schema, field, context) -> describe(schema, field, kinds));
        return new SchemaGenerator(config.build()).generateSchema(record);
    }

    private static void describe(ObjectNode schema, FieldScope field, Map<String, ObjectNode> kinds) {
        boolean item = field.isFakeContainerItemScope();
        if (!doc(field, "sameAs").isEmpty() && !field.isContainerType()) {
            String[] source = doc(field, "sameAs").split("/", -1);
            String pointer = "/properties/spec/properties/" + source[1] + (item ? "/items" : "");
            schema.setAll(
                    requireNonNull(kinds.get(source[0])).requiredAt(pointer).<ObjectNode>deepCopy());
        }
        if (!doc(field, "constant").isEmpty()) {
            schema.put("const", doc(field, "constant"));
        }
        if (!doc(field, "pattern").isEmpty()) {
            schema.put("pattern", "^(" + doc(field, "pattern") + ")$");
        }
        if (!item) {
            schema.put("description", doc(field, "value"));
        }
    }

    /** Returns one element of the field's {@code Doc} annotation. */
    private static String doc(FieldScope field, String element) {
        try {
            for (Annotation annotation : field.getRawMember().getAnnotations()) {
                if (annotation.annotationType().getSimpleName().equals("Doc")) {
                    return String.valueOf(
                            annotation.annotationType().getMethod(element).invoke(annotation));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        throw new IllegalStateException("The field " + field.getName() + " has no @Doc");
    }
}
