package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One node of a compiled OpenAPI schema: the shape of a value, its default, and the checks on it. Immutable. */
public final class Schema {
    /** How the items of a list are told apart. */
    public enum ListType {
        ATOMIC,
        SET,
        MAP
    }

    private static final Map<String, Class<?>> SCALAR_TYPES =
            Map.of("string", String.class, "integer", Long.class, "boolean", Boolean.class);

    private final String type;
    private final String format;
    private final boolean nullable;
    private final boolean intOrString;
    private final boolean preservesUnknownFields;
    private final boolean embeddedResource;
    private final boolean atomicMap;
    private final boolean hasDefault;
    private final @Nullable Object defaultValue;
    private final Map<String, Schema> properties = new LinkedHashMap<>();
    private final List<String> defaulted = new ArrayList<>();
    private final List<String> required;
    private final boolean openMap;
    private final @Nullable Schema values;
    private final @Nullable Schema items;
    private final ListType listType;
    private final List<String> listKeys;
    private final List<Schema> allOf;
    private final List<Schema> anyOf;
    private final List<Schema> oneOf;
    private final @Nullable Schema not;
    private final List<Constraint> constraints;
    private final List<CelRule> rules = new ArrayList<>();
    private final @Nullable Class<?> plainType;
    private final boolean containsRules;
    private final boolean containsStructure;

    private Schema(Tree source) {
        type = source.string("type");
        format = source.string("format");
        nullable = source.isTrue("nullable");
        intOrString = source.isTrue("x-kubernetes-int-or-string");
        preservesUnknownFields = source.isTrue("x-kubernetes-preserve-unknown-fields");
        embeddedResource = source.isTrue("x-kubernetes-embedded-resource");
        atomicMap = source.string("x-kubernetes-map-type").equals("atomic");
        hasDefault = source.containsKey("default");
        defaultValue = source.get("default");
        required = List.copyOf(source.strings("required"));
        values = child(source, "additionalProperties");
        openMap = values != null || source.isTrue("additionalProperties");
        items = child(source, "items");
        listType = switch (source.string("x-kubernetes-list-type")) {
            case "set" -> ListType.SET;
            case "map" -> ListType.MAP;
            default -> ListType.ATOMIC;
        };
        listKeys = source.strings("x-kubernetes-list-map-keys");
        allOf = children(source, "allOf");
        anyOf = children(source, "anyOf");
        oneOf = children(source, "oneOf");
        not = child(source, "not");
        constraints = Constraints.of(source);
        boolean onlyTyped = !intOrString && !hasAlternatives() && constraints.isEmpty();
        plainType = onlyTyped ? SCALAR_TYPES.get(type) : null;
        for (Tree rule : source.trees("x-kubernetes-validations")) {
            rules.add(new CelRule(rule));
        }
        boolean anyRule =
                !rules.isEmpty() || (values != null && values.containsRules) || (items != null && items.containsRules);
        Tree fields = source.tree("properties");
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.keyAt(i);
            Schema property = new Schema(fields.tree(name));
            properties.put(name, property);
            anyRule |= property.containsRules;
            if (property.defaultValue != null) {
                defaulted.add(name);
            }
        }
        containsRules = anyRule;
        boolean anyStructure = embeddedResource
                || listType != ListType.ATOMIC
                || (values != null && values.containsStructure)
                || (items != null && items.containsStructure);
        for (Schema property : properties.values()) {
            anyStructure |= property.containsStructure;
        }
        containsStructure = anyStructure;
    }

    /** Compiles an OpenAPI v3 schema. Keywords that are malformed are ignored. */
    public static Schema compile(Tree source) {
        return new Schema(source);
    }

    private static @Nullable Schema child(Tree source, String keyword) {
        return source.get(keyword) instanceof Tree child ? new Schema(child) : null;
    }

    private static List<Schema> children(Tree source, String keyword) {
        List<Schema> children = new ArrayList<>(0);
        for (Tree child : source.trees(keyword)) {
            children.add(new Schema(child));
        }
        return children;
    }

    /** Returns the JSON type, or an empty string if the schema names none. */
    public String type() {
        return type;
    }

    public boolean isIntOrString() {
        return intOrString;
    }

    public boolean preservesUnknownFields() {
        return preservesUnknownFields;
    }

    /** Tells whether the value is a Kubernetes object in its own right, with a kind and metadata. */
    public boolean isEmbeddedResource() {
        return embeddedResource;
    }

    /** Tells whether an object is owned and replaced as a whole by server-side apply. */
    public boolean isAtomicMap() {
        return atomicMap;
    }

    public @Nullable Object defaultValue() {
        return defaultValue;
    }

    /** Returns the names of the declared fields, in source order. */
    public Set<String> propertyNames() {
        return Collections.unmodifiableSet(properties.keySet());
    }

    /** Returns the schema of a declared field. */
    public @Nullable Schema property(String name) {
        return properties.get(name);
    }

    /** Returns the schema of the value under a key, be it a declared field or an entry of a map. */
    public @Nullable Schema field(String key) {
        return properties.getOrDefault(key, values);
    }

    /** Tells whether an object is a map, which takes any key. */
    public boolean isOpenMap() {
        return openMap;
    }

    public @Nullable Schema items() {
        return items;
    }

    public ListType listType() {
        return listType;
    }

    /** Returns the fields that tell the items of a map list apart. */
    public List<String> listKeys() {
        return listKeys;
    }

    /** Returns the key fields that an item of a map list has, sorted by name. */
    Tree keyOf(Tree item) {
        Tree.Builder key = Tree.builder();
        for (String field : new TreeSet<>(listKeys)) {
            if (item.containsKey(field)) {
                key.put(field, item.get(field));
            }
        }
        return key.build();
    }

    /** Pairs each item of a list with its previous version. Only a map list has such pairs. */
    UnaryOperator<@Nullable Object> correlate(@Nullable Object oldList) {
        if (listType != ListType.MAP || !(oldList instanceof List<?> oldItems)) {
            return item -> null;
        }
        Map<Tree, Tree> byKey = new HashMap<>();
        for (Object old : oldItems) {
            if (old instanceof Tree tree) {
                byKey.putIfAbsent(keyOf(tree), tree);
            }
        }
        return item -> item instanceof Tree tree ? byKey.get(keyOf(tree)) : null;
    }

    public String format() {
        return format;
    }

    boolean isNullable() {
        return nullable;
    }

    /** Tells whether a default is declared, even a null one. */
    boolean hasDefault() {
        return hasDefault;
    }

    List<String> defaultedProperties() {
        return defaulted;
    }

    public List<String> required() {
        return required;
    }

    /** Tells whether a value is a scalar of this type, and the type is all that this schema asks of it. */
    boolean isMetByTypeAlone(@Nullable Object value) {
        return value != null && value.getClass() == plainType;
    }

    boolean hasAlternatives() {
        return not != null || !allOf.isEmpty() || !anyOf.isEmpty() || !oneOf.isEmpty();
    }

    List<Schema> allOf() {
        return allOf;
    }

    List<Schema> anyOf() {
        return anyOf;
    }

    List<Schema> oneOf() {
        return oneOf;
    }

    @Nullable
    Schema not() {
        return not;
    }

    List<Constraint> constraints() {
        return constraints;
    }

    List<CelRule> rules() {
        return rules;
    }

    /** Tells whether this node or any below it is a set, a map list or an embedded object. */
    boolean containsStructure() {
        return containsStructure;
    }

    /** Tells whether this node or any below it has a CEL rule. */
    boolean containsRules() {
        return containsRules;
    }
}
