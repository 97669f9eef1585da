package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks that follow a custom resource's structure: unique items in sets and map lists, and embedded objects. */
final class Structure {
    private Structure() {}

    /** Receives each object and list of a document. */
    private interface Visitor {
        void visit(Schema schema, Object value, FieldPath path);
    }

    static List<FieldError> duplicates(Schema root, @Nullable Object document, FieldPath start) {
        List<FieldError> errors = new ArrayList<>(0);
        walk(root, document, start, (schema, value, path) -> {
            if (value instanceof TreeList list && schema.listType() != Schema.ListType.ATOMIC) {
                findDuplicates(schema, list, path, errors);
            }
        });
        return errors;
    }

    static List<FieldError> embeddedResources(Schema root, Tree document) {
        List<FieldError> errors = new ArrayList<>(0);
        walk(root, document, FieldPath.ROOT, (schema, value, path) -> {
            if (value instanceof Tree object && schema.isEmbeddedResource()) {
                checkEmbedded(object, path, errors);
            }
        });
        return errors;
    }

    private static void walk(@Nullable Schema schema, @Nullable Object value, FieldPath path, Visitor visitor) {
        if (schema == null || !schema.containsStructure()) {
            return;
        }
        if (value instanceof Tree object) {
            visitor.visit(schema, object, path);
            for (int i = 0; i < object.size(); i++) {
                if (object.valueAt(i) instanceof Tree || object.valueAt(i) instanceof TreeList) {
                    String key = object.keyAt(i);
                    walk(schema.field(key), object.valueAt(i), step(schema, path, key), visitor);
                }
            }
        } else if (value instanceof TreeList list) {
            visitor.visit(schema, list, path);
            for (int i = 0; i < list.size(); i++) {
                walk(schema.items(), list.get(i), path.index(i), visitor);
            }
        }
    }

    /** Steps to a field or, with brackets, to an entry of a map. */
    static FieldPath step(Schema schema, FieldPath path, String key) {
        return schema.isOpenMap() ? path.key(key) : path.child(key);
    }

    private static void findDuplicates(Schema schema, List<?> list, FieldPath path, List<FieldError> errors) {
        boolean keyed = schema.listType() == Schema.ListType.MAP;
        for (int i = 0; keyed && i < list.size(); i++) {
            if (list.get(i) != null && !(list.get(i) instanceof Tree)) {
                errors.add(FieldError.invalid(
                        path.index(i), list.get(i), "must be an object for an array of list-type map"));
                return;
            }
        }
        Map<@Nullable Object, Integer> counts = new HashMap<>();
        for (int i = 0; i < list.size(); i++) {
            Object identity = keyed && list.get(i) instanceof Tree item ? schema.keyOf(item) : list.get(i);
            if (counts.merge(identity, 1, Integer::sum) == 2) {
                errors.add(FieldError.duplicate(path.index(i), identity));
            }
        }
    }

    private static void checkEmbedded(Tree object, FieldPath path, List<FieldError> errors) {
        for (String field : List.of("apiVersion", "kind")) {
            if (!object.containsKey(field)) {
                errors.add(FieldError.required(path.child(field), ""));
            } else if (object.string(field).isEmpty()) {
                errors.add(FieldError.invalid(path.child(field), object.get(field), "must not be empty"));
            }
        }
        String apiVersion = object.string("apiVersion");
        if (apiVersion.indexOf('/') != apiVersion.lastIndexOf('/')) {
            errors.add(FieldError.invalid(
                    path.child("apiVersion"), apiVersion, "unexpected GroupVersion string: " + apiVersion));
        }
        if (!object.string("kind").isEmpty()) {
            errors.addAll(CustomSchema.checkKindName(object.string("kind"), path.child("kind")));
        }
        Tree metadata = object.tree("metadata");
        Tree named = metadata.string("name").isEmpty() ? metadata.with("name", "unnamed") : metadata;
        errors.addAll(ObjectMetaRules.check(
                named, path.child("metadata"), metadata.containsKey("namespace"), Names::pathSegment));
    }
}
