package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Validates a value against its schema's types, bounds, required fields and alternatives. */
public final class ValueValidator {
    private static final double LARGEST_EXACT_INTEGER = 0x1p53;

    private final List<FieldError> errors = new ArrayList<>(0);

    /** Counts the checks that passed. If several alternatives fail, the one that got furthest is reported. */
    private int progress;

    private ValueValidator() {}

    /** Returns the errors in a value, apart from those in parts that are the same in the old one (ratcheting). */
    static List<FieldError> validate(Schema schema, @Nullable Object value, @Nullable Object old, FieldPath path) {
        ValueValidator validator = new ValueValidator();
        validator.visit(schema, Tree.freeze(value), old, path);
        return validator.errors.size() < 2 ? validator.errors : List.copyOf(new LinkedHashSet<>(validator.errors));
    }

    /**
     * Validates a part by itself. The errors' paths start at the document's root, but the paths in their details start
     * at the part.
     */
    public static List<FieldError> validateBelow(
            FieldPath start, Schema schema, @Nullable Object value, @Nullable Object old) {
        List<FieldError> moved = new ArrayList<>();
        for (FieldError error : validate(schema, value, old, FieldPath.ROOT)) {
            FieldPath path = start;
            for (Object step : error.placed() ? error.path().steps() : List.of()) {
                path = step instanceof Integer index ? path.index(index) : path.child(step.toString());
            }
            moved.add(new FieldError(error.type(), path, error.value(), error.detail()));
        }
        return moved;
    }

    static String typeOf(@Nullable Object value) {
        if (value instanceof String) {
            return "string";
        } else if (value instanceof Tree) {
            return "object";
        } else if (value instanceof Long) {
            return "integer";
        } else if (value instanceof Boolean) {
            return "boolean";
        } else if (value instanceof Double) {
            return "number";
        }
        return value == null ? "null" : "array";
    }

    private void visit(Schema schema, @Nullable Object value, @Nullable Object old, FieldPath path) {
        if (old != null && old.equals(value)) {
            return;
        }
        int errorsBefore = errors.size();
        checkType(schema, value, path);
        if (value != null && schema.hasAlternatives()) {
            checkAlternatives(schema, value, path);
        }
        if (value instanceof TreeList list) {
            visitItems(schema, list, old, path);
        }
        List<Constraint> constraints = schema.constraints();
        for (int i = 0; i < constraints.size(); i++) {
            FieldError error = constraints.get(i).check(value, path);
            if (error != null) {
                errors.add(error);
            }
        }
        if (value instanceof Tree object) {
            visitFields(schema, object, old instanceof Tree tree ? tree : Tree.EMPTY, path);
        }
        progress += errors.size() == errorsBefore && !schema.type().isEmpty() ? 2 : 1;
    }

    /** A fast path of {@link #visit} for the most common kind of value, which avoids allocating a field path. */
    private boolean passesByTypeAlone(Schema schema, @Nullable Object value) {
        boolean passes = schema.isMetByTypeAlone(value);
        progress += passes ? 2 : 0;
        return passes;
    }

    private void checkType(Schema schema, @Nullable Object value, FieldPath path) {
        String expected = schema.isIntOrString() ? "integer,string" : schema.type();
        String found = typeOf(value);
        if (expected.isEmpty() || expected.equals(found)) {
            return;
        }
        boolean whole = value instanceof Long
                || (value instanceof Double d && d == Math.rint(d) && Math.abs(d) < LARGEST_EXACT_INTEGER);
        boolean fits = value == null
                ? schema.isNullable()
                : whole ? expected.startsWith("integer") || expected.equals("number") : expected.endsWith(found);
        if (fits) {
            return;
        }
        if (value == null || !expected.equals("string") || !Formats.isChecked(schema.format())) {
            errors.add(Constraints.wrongType(path, expected, found));
        } else if (!(value instanceof List)) {
            // Where a format is asked for, the server names formats in place of types, and lets a list pass.
            String width = value instanceof Long ? "int64" : value instanceof Double ? "float64" : "";
            errors.add(Constraints.wrongType(path, schema.format(), width));
        }
    }

    private void visitItems(Schema schema, TreeList list, @Nullable Object old, FieldPath path) {
        Schema items = schema.items();
        if (items != null) {
            UnaryOperator<@Nullable Object> oldSelf = old == null ? null : schema.correlate(old);
            for (int i = 0; i < list.size(); i++) {
                Object item = list.get(i);
                if (!passesByTypeAlone(items, item)) {
                    visit(items, item, oldSelf == null ? null : oldSelf.apply(item), path.index(i));
                }
            }
        }
    }

    private void visitFields(Schema schema, Tree object, Tree old, FieldPath path) {
        for (int i = 0; i < object.size(); i++) {
            String key = object.keyAt(i);
            Schema field = schema.field(key);
            if (field != null && !passesByTypeAlone(field, object.valueAt(i))) {
                visit(field, object.valueAt(i), old.get(key), path.child(key));
            }
        }
        List<String> required = schema.required();
        for (int i = 0; i < required.size(); i++) {
            if (!object.containsKey(required.get(i))) {
                errors.add(FieldError.required(path.child(required.get(i)), ""));
            }
        }
    }

    private void checkAlternatives(Schema schema, Object value, FieldPath path) {
        if (!schema.anyOf().isEmpty()) {
            List<ValueValidator> failures = failures(schema.anyOf(), value, path);
            if (failures.size() == schema.anyOf().size()) {
                refuse(path, "must validate at least one schema (anyOf)");
                errors.addAll(closest(failures));
            }
        }
        if (!schema.oneOf().isEmpty()) {
            List<ValueValidator> failures = failures(schema.oneOf(), value, path);
            int valid = schema.oneOf().size() - failures.size();
            if (valid != 1) {
                String found = valid == 0 ? "none valid" : valid + " valid alternatives";
                refuse(path, "must validate one and only one schema (oneOf). Found " + found);
                errors.addAll(valid == 0 ? closest(failures) : List.of());
            }
        }
        if (!schema.allOf().isEmpty()) {
            List<ValueValidator> failures = failures(schema.allOf(), value, path);
            failures.forEach(failure -> errors.addAll(failure.errors));
            if (!failures.isEmpty()) {
                String none = failures.size() == schema.allOf().size() ? ". None validated" : "";
                refuse(path, "must validate all the schemas (allOf)" + none);
            }
        }
        Schema not = schema.not();
        if (not != null && failures(List.of(not), value, path).isEmpty()) {
            refuse(path, "must not validate the schema (not)");
        }
    }

    private static List<ValueValidator> failures(List<Schema> alternatives, Object value, FieldPath path) {
        List<ValueValidator> failures = new ArrayList<>();
        for (Schema alternative : alternatives) {
            ValueValidator attempt = new ValueValidator();
            attempt.visit(alternative, value, null, path);
            if (!attempt.errors.isEmpty()) {
                failures.add(attempt);
            }
        }
        return failures;
    }

    private static List<FieldError> closest(List<ValueValidator> failures) {
        return Collections.max(failures, Comparator.comparingInt(failure -> failure.progress)).errors;
    }

    private void refuse(FieldPath path, String demand) {
        errors.add(
                new FieldError(FieldError.Type.INVALID, path, "", GoText.quote(path.toString()) + " " + demand, false));
    }
}
