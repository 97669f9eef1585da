package dev.microvm.sdk.testing.internal.apiserver.models;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.BOOLEAN;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.BYTES;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.INT32;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.INT64;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.OBJECT_META;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.OPEN;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.PRECISE_TIME;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.TIME;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.kept;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.keyedList;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.listOf;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.mapOf;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;

import com.google.gson.annotations.SerializedName;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.custom.Quantity;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Makes the schema of a built-in kind from the official client's model of it. Each is made on first use, once in a JVM. */
public final class Models {
    private static final String PACKAGE = "io.kubernetes.client.openapi.models.";
    private static final Map<String, StructSchema> SCHEMAS = new ConcurrentHashMap<>();
    private static final Map<Class<?>, Tree> SHAPES = new HashMap<>();
    private static final Tree FACTS = Yaml.readResource(Models.class, "types.yaml");

    /** A string or a number, which a schema without a type lets through. */
    private static final Tree INT_OR_STRING = kept(Tree.of("x-kubernetes-int-or-string", true));

    private static final Map<Type, Tree> SCALARS = Map.of(
            String.class, STRING,
            Boolean.class, BOOLEAN,
            Integer.class, INT32,
            Long.class, INT64,
            byte[].class, BYTES,
            OffsetDateTime.class, TIME,
            IntOrString.class, INT_OR_STRING,
            Quantity.class, INT_OR_STRING.with(Shapes.TYPE, Shapes.QUANTITY),
            Object.class, kept(OPEN));

    private Models() {}

    /** Returns the schema of a model such as {@code V1Deployment}. */
    public static StructSchema schemaOf(String model) {
        return SCHEMAS.computeIfAbsent(model, Models::load);
    }

    private static synchronized StructSchema load(String model) {
        Class<?> type;
        try {
            type = Class.forName(PACKAGE + model, false, Models.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw Failure.notImplemented(model + ", which this version of client-java-api lacks");
        }
        Tree.Builder fields = resource().tree("properties").toBuilder();
        Tree own = shapeOf(type);
        own.tree("properties").forEach((name, shape) -> {
            if (!fields.containsKey(name) && shape instanceof Tree field) {
                fields.put(name, name.equals("spec") || name.equals("status") ? always(field, Tree.EMPTY) : field);
            }
        });
        Tree shape = own.with("properties", fields.build());
        return new StructSchema(
                shape, object -> Defaults.apply(shape, object), (object, old) -> CommonRules.check(shape, object, old));
    }

    private static Tree shapeOf(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Tree element = shapeOf(arguments[arguments.length - 1]);
            return generic.getRawType() == List.class ? listOf(element) : mapOf(element);
        }
        Class<?> model = (Class<?>) type;
        Tree shape = SCALARS.getOrDefault(model, SHAPES.get(model));
        if (shape == null) {
            shape = model.getSimpleName().equals("V1ObjectMeta") ? kept(OBJECT_META) : structOf(model);
            SHAPES.put(model, shape);
        }
        return shape;
    }

    private static Tree structOf(Class<?> model) {
        String name = model.getSimpleName().replaceFirst("^[A-Za-z]*?V\\d", "");
        Tree.Builder fields = Tree.builder();
        for (Field field : model.getDeclaredFields()) {
            SerializedName json = field.getAnnotation(SerializedName.class);
            if (json != null) {
                fields.put(json.value(), fieldOf(name, json.value(), field));
            }
        }
        return kept(atomicIfListed(name, Tree.of("type", "object", Shapes.TYPE, name, "properties", fields.build())));
    }

    private static Tree fieldOf(String owner, String name, Field field) {
        Tree shape = name.equals("eventTime") || name.equals("lastObservedTime")
                ? PRECISE_TIME
                : atomicIfListed(owner + "." + name, shapeOf(field.getGenericType()));
        List<String> keys = name.equals("conditions") ? List.of("type") : FACTS.strings("mergeKeys", owner, name);
        if (!keys.isEmpty()) {
            return keyedList(shape.tree("items"), keys.toArray(String[]::new));
        }
        Object zero = switch (shape.string("type")) {
            case "boolean" -> false;
            case "integer" -> 0L;
            default -> null;
        };
        boolean byValue = zero == null
                ? !FACTS.strings("emptyIsKept").contains(name)
                : owner.endsWith("Status") || FACTS.strings("zeroIsAbsent").contains(name);
        Object fallback = FACTS.at("defaults", owner, name);
        if (fallback == null && isRequired(field)) {
            fallback = zero;
        }
        Tree marked = byValue ? shape : kept(shape);
        return fallback == null ? marked : always(marked, fallback);
    }

    private static Tree atomicIfListed(String name, Tree shape) {
        return FACTS.strings("atomic").contains(name) ? shape.with("x-kubernetes-map-type", "atomic") : shape;
    }

    /** Tells whether a model's field is required. The annotation's package differs between the client's versions. */
    private static boolean isRequired(Field field) {
        return Stream.of(field.getAnnotations())
                .anyMatch(mark -> mark.annotationType().getSimpleName().equals("Nonnull"));
    }
}
