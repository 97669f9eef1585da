package dev.microvm.sdk.testing.internal.apiserver.kinds;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.schema.CelExpression;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomDecoder;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import dev.microvm.sdk.model.internal.kubernetes.schema.ValueValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What the server demands of the schema inside a CRD: that it is structural, and that its parts make sense. */
public final class SchemaDefinitionRules {
    private static final List<String> TYPES = List.of("array", "boolean", "integer", "number", "object", "string");
    private static final String LIST_TYPE = "x-kubernetes-list-type";
    private static final String LIST_KEYS = "x-kubernetes-list-map-keys";
    private static final String MAP_TYPE = "x-kubernetes-map-type";
    private static final String PRESERVE = "x-kubernetes-preserve-unknown-fields";
    private static final String RULES = "x-kubernetes-validations";

    private final List<FieldError> errors = new ArrayList<>();
    private final List<Runnable> onceStructural = new ArrayList<>();

    private SchemaDefinitionRules() {}

    /** Checks a schema. CEL must be on the class path if it has rules. */
    public static List<FieldError> check(Tree root, FieldPath path) {
        SchemaDefinitionRules rules = new SchemaDefinitionRules();
        rules.visit(root, path, "at the root");
        if (!root.string("type").isEmpty() && !root.string("type").equals("object")) {
            rules.errors.add(FieldError.invalid(path.child("type"), root.string("type"), "must be object at the root"));
        }
        Tree metadata = root.tree("properties", "metadata");
        if (!metadata.tree("properties").without("name").without("generateName").isEmpty()) {
            rules.errors.add(
                    FieldError.forbidden(
                            path.child("properties").key("metadata"),
                            "must not specify anything other than name and generateName, but metadata is implicitly specified"));
        }
        if (rules.errors.isEmpty()) {
            rules.onceStructural.forEach(Runnable::run);
        }
        return rules.errors;
    }

    private void visit(Tree node, FieldPath path, String place) {
        checkType(node, path, place);
        checkKeywords(node, path);
        checkList(node, path);
        checkAlternatives(node, path);
        if (node.get("default") != null) {
            onceStructural.add(() -> checkDefault(node, path.child("default")));
        }
        for (int i = 0; i < node.trees(RULES).size(); i++) {
            Tree rule = node.trees(RULES).get(i);
            FieldPath at = path.child(RULES).index(i);
            onceStructural.add(() -> checkRule(rule, at));
        }
        Tree properties = node.tree("properties");
        for (String name : properties.keySet()) {
            visit(properties.tree(name), path.child("properties").key(name), "for specified object fields");
        }
        if (node.get("additionalProperties") instanceof Tree values) {
            visit(values, path.child("additionalProperties"), "for specified object fields");
        }
        if (node.get("items") instanceof Tree items) {
            visit(items, path.child("items"), "for specified array items");
        }
    }

    private void checkType(Tree node, FieldPath path, String place) {
        String type = node.string("type");
        FieldPath at = path.child("type");
        if (!type.isEmpty() && !TYPES.contains(type)) {
            errors.add(FieldError.notSupported(at, type, TYPES));
        } else if (node.isTrue("x-kubernetes-embedded-resource") && !type.equals("object")) {
            String demand = "must be object if x-kubernetes-embedded-resource is true";
            errors.add(type.isEmpty() ? FieldError.required(at, demand) : FieldError.invalid(at, type, demand));
        } else if (type.isEmpty() && !node.isTrue("x-kubernetes-int-or-string") && !node.isTrue(PRESERVE)) {
            errors.add(FieldError.required(at, "must not be empty " + place));
        } else if (type.equals("array") && !(node.get("items") instanceof Tree)) {
            errors.add(FieldError.required(path.child("items"), "must be specified"));
        }
    }

    private void checkKeywords(Tree node, FieldPath path) {
        for (String keyword :
                List.of("id", "$ref", "definitions", "dependencies", "patternProperties", "additionalItems")) {
            if (node.containsKey(keyword)) {
                errors.add(FieldError.forbidden(path.child(keyword), keyword + " is not supported"));
            }
        }
        if (node.isTrue("uniqueItems")) {
            errors.add(FieldError.forbidden(
                    path.child("uniqueItems"),
                    "uniqueItems cannot be set to true since the runtime complexity becomes quadratic"));
        }
        if (!node.tree("properties").isEmpty()
                && node.get("additionalProperties") != null
                && !node.isTrue("additionalProperties")) {
            errors.add(FieldError.forbidden(
                    path.child("additionalProperties"), "additionalProperties and properties are mutual exclusive"));
        }
        if (Objects.equals(node.get(PRESERVE), false)) {
            errors.add(FieldError.invalid(path.child(PRESERVE), false, "must be true or undefined"));
        }
        try {
            if (node.get("pattern") instanceof String regex) {
                Pattern.compile(regex);
            }
        } catch (PatternSyntaxException e) {
            errors.add(FieldError.invalid(
                    path.child("pattern"),
                    node.get("pattern"),
                    "must be a valid regular expression, but isn't: " + e.getMessage()));
        }
    }

    private void checkList(Tree node, FieldPath path) {
        List<String> listTypes = List.of("atomic", "set", "map");
        if (node.get(LIST_TYPE) instanceof String listType && !listTypes.contains(listType)) {
            errors.add(FieldError.notSupported(path.child(LIST_TYPE), listType, listTypes));
        }
        Tree items = node.tree("items");
        boolean ofObjects = items.string("type").equals("object");
        if (node.string(LIST_TYPE).equals("set")
                && ofObjects
                && !items.string(MAP_TYPE).equals("atomic")) {
            errors.add(FieldError.invalid(
                    path.child("items").child(MAP_TYPE),
                    items.get(MAP_TYPE),
                    "must be atomic as item of a list with " + LIST_TYPE + "=set"));
        }
        if (!node.string(LIST_TYPE).equals("map")) {
            return;
        }
        if (!ofObjects) {
            errors.add(FieldError.invalid(
                    path.child("items").child("type"),
                    items.string("type"),
                    "must be object if parent array's " + LIST_TYPE + " is map"));
        }
        List<String> keys = node.strings(LIST_KEYS);
        if (keys.isEmpty()) {
            errors.add(FieldError.required(path.child(LIST_KEYS), "must not be empty if " + LIST_TYPE + " is map"));
        }
        for (String key : keys) {
            if (!(node.at("items", "properties", key) instanceof Tree field)) {
                errors.add(FieldError.invalid(
                        path.child(LIST_KEYS), keys, "entries must all be names of item properties"));
            } else if (field.get("default") == null
                    && !node.strings("items", "required").contains(key)) {
                errors.add(FieldError.required(
                        path.child("items").child("properties").key(key).child("default"),
                        "this property is in " + LIST_KEYS + ", so it must have a default or be a required property"));
            }
        }
    }

    /** Alternatives may bound a value, but not give it a shape. Only an int-or-string may name its two types. */
    private void checkAlternatives(Tree node, FieldPath path) {
        for (String keyword :
                node.isTrue("x-kubernetes-int-or-string") ? List.<String>of() : List.of("allOf", "anyOf", "oneOf")) {
            List<Tree> alternatives = node.trees(keyword);
            for (int i = 0; i < alternatives.size(); i++) {
                for (String field : List.of("type", "title", "description")) {
                    if (!alternatives.get(i).string(field).isEmpty()) {
                        errors.add(FieldError.forbidden(
                                path.child(keyword).index(i).child(field), "must be empty to be structural"));
                    }
                }
            }
        }
    }

    private void checkDefault(Tree node, FieldPath path) {
        Schema schema = Schema.compile(node);
        if (!CustomDecoder.isPruned(schema, schema.defaultValue())) {
            errors.add(FieldError.invalid(path, schema.defaultValue(), "must not have unknown fields"));
        }
        errors.addAll(ValueValidator.validateBelow(path, schema, schema.defaultValue(), null));
    }

    private void checkRule(Tree rule, FieldPath path) {
        if (rule.string("rule").isBlank()) {
            errors.add(FieldError.required(path.child("rule"), "rule is not specified"));
            return;
        }
        CelExpression.syntaxError(rule.string("rule"))
                .ifPresent(problem ->
                        errors.add(FieldError.invalid(path.child("rule"), rule, "compilation failed: " + problem)));
    }
}
