package dev.microvm.sdk.testing.internal.apiserver.fields;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what keeps a configuration from being merged: undeclared fields, wrong types and repeated keys. */
final class ShapeCheck {
    private final List<String> problems = new ArrayList<>();

    /** Below an object that keeps unknown fields, the server looks for none. */
    private boolean preserving;

    private ShapeCheck() {}

    /** Returns the problems in the real server's words, if there are any. */
    static Optional<String> problems(Shape shape, Tree config) {
        ShapeCheck check = new ShapeCheck();
        check.visit(shape, config, "");
        return check.problems.size() > 1
                ? Optional.of("errors:\n  " + String.join("\n  ", check.problems))
                : check.problems.stream().findFirst();
    }

    private void visit(Shape shape, @Nullable Object value, String path) {
        Schema schema = shape.schema();
        if (schema == null || value == null) {
            return;
        }
        String complaint = complaint(schema, value);
        if (complaint != null) {
            problems.add(path + ": " + complaint);
        } else if (value instanceof Tree object) {
            boolean outer = preserving;
            preserving |= schema.preservesUnknownFields();
            visitFields(shape, schema, object, path);
            preserving = outer;
        } else if (value instanceof List<?> list) {
            visitItems(shape, schema, list, path);
        }
    }

    private static @Nullable String complaint(Schema schema, Object value) {
        String type = schema.type();
        boolean container = value instanceof Tree || value instanceof List;
        if (type.equals("object") && !(value instanceof Tree)) {
            return "expected map, got &{" + GoText.plain(value) + "}";
        } else if (type.equals("array") && !(value instanceof List)) {
            return "expected list, got &{" + GoText.plain(value) + "}";
        } else if (type.equals("boolean") && !(value instanceof Boolean)) {
            return "expected boolean, got &{" + GoText.plain(value) + "}";
        } else if (type.equals("string") && !(value instanceof String)) {
            return "expected string, got &value.valueUnstructured{Value:" + GoText.value(value) + "}";
        } else if ((type.equals("integer") || type.equals("number")) && !(value instanceof Number)) {
            String found = value instanceof Tree
                    ? "map[string]interface {}"
                    : container ? "[]interface {}" : value instanceof String ? "string" : "bool";
            return "expected numeric (int or float), got " + found;
        }
        return null;
    }

    private void visitFields(Shape shape, Schema schema, Tree object, String path) {
        boolean open =
                schema.isOpenMap() || preserving || schema.propertyNames().isEmpty();
        for (String name : object.keySet()) {
            if (!open && !shape.declares("f:" + name)) {
                problems.add(path + "." + name + ": field not declared in schema");
                return;
            }
            visit(shape.at("f:" + name), object.get(name), path + "." + name);
        }
    }

    private void visitItems(Shape shape, Schema schema, List<?> list, String path) {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < list.size(); i++) {
            Object item = list.get(i);
            String step = shape.stepTo(item);
            if (shape.divides(list)) {
                String complaint = keyComplaint(schema, item, step);
                if (complaint != null) {
                    problems.add(path + ": element " + i + ": " + complaint);
                    return;
                }
                if (!seen.add(step)) {
                    problems.add(path + ": duplicate entries for key " + Shape.describe(step));
                }
            }
            visit(shape.at(step), item, path + (shape.divides(list) ? Shape.describe(step) : "[" + i + "]"));
        }
    }

    private static @Nullable String keyComplaint(Schema schema, @Nullable Object item, String step) {
        if (schema.listType() == Schema.ListType.SET) {
            return item == null ? "associative list without keys has an element that's an explicit null" : null;
        }
        if (!(item instanceof Tree)) {
            return "associative list with keys may not have " + (item == null ? "a null element" : "non-map elements");
        }
        String keys = schema.listKeys().stream().map(GoText::quote).collect(Collectors.joining(" "));
        return step.equals("k:{}")
                ? "associative list with keys has an element that omits all key fields [" + keys
                        + "] (and doesn't have default values for any key fields)"
                : null;
    }
}
