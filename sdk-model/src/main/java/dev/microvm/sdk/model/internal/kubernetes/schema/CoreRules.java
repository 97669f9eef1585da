package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of ConfigMap and Namespace, and those that the core kinds share. */
public final class CoreRules {
    private static final int DATA_BYTES = 1024 * 1024;

    private CoreRules() {}

    /** Checks the metadata of a core kind, whose finalizers must have a domain. */
    public static List<FieldError> metadata(Tree object, boolean namespaced, Function<String, List<String>> nameRule) {
        List<FieldError> errors =
                ObjectMetaRules.check(object.tree("metadata"), ObjectMetaRules.METADATA, namespaced, nameRule);
        errors.addAll(metadataFinalizers(object));
        return errors;
    }

    /** Checks the finalizers in a Namespace's spec. */
    public static List<FieldError> namespaceFinalizers(Tree namespace) {
        List<FieldError> errors = new ArrayList<>();
        FieldPath path = FieldPath.of("spec", "finalizers");
        for (String finalizer : namespace.strings("spec", "finalizers")) {
            errors.addAll(FieldError.invalid(path, finalizer, Names.qualifiedName(finalizer)));
            errors.addAll(qualified(finalizer, path));
        }
        return errors;
    }

    static List<FieldError> metadataUpdate(Tree object, Tree old) {
        List<FieldError> errors = ObjectMetaRules.checkUpdate(object.tree("metadata"), old.tree("metadata"));
        errors.addAll(metadataFinalizers(object));
        return errors;
    }

    static Tree namespaceDefaults(Tree namespace) {
        String name = namespace.string("metadata", "name");
        Tree labelled = name.isEmpty()
                ? namespace
                : namespace.withAt(name, "metadata", "labels", "kubernetes.io/metadata.name");
        return labelled.string("status", "phase").isEmpty() ? labelled.withAt("Active", "status", "phase") : labelled;
    }

    static List<FieldError> namespace(Tree namespace, @Nullable Tree old) {
        List<FieldError> errors = metadata(namespace, false, Names::dnsLabel);
        errors.addAll(namespaceFinalizers(namespace));
        if (old != null) {
            errors.addAll(metadataUpdate(namespace, old));
        }
        return errors;
    }

    static List<FieldError> configMap(Tree configMap, @Nullable Tree old) {
        List<FieldError> errors = new ArrayList<>();
        if (old != null) {
            errors.addAll(metadataUpdate(configMap, old));
            errors.addAll(frozen(configMap, old, "data", "binaryData"));
        }
        errors.addAll(metadata(configMap, true, Names::dnsSubdomain));
        long size = 0;
        for (Map.Entry<String, String> entry : configMap.stringMap("data").entrySet()) {
            String key = entry.getKey();
            FieldPath path = FieldPath.of("data").key(key);
            errors.addAll(FieldError.invalid(path, key, Names.dataKey(key)));
            if (configMap.tree("binaryData").containsKey(key)) {
                errors.add(FieldError.invalid(path, key, "duplicate of key present in binaryData"));
            }
            size += Names.byteLength(entry.getValue());
        }
        checkBinary(configMap, "binaryData", size, FieldPath.ROOT.key(""), errors);
        return errors;
    }

    /** Checks the keys of a map of base64 values, and that the values plus {@code otherBytes} fit the size limit. */
    static void checkBinary(Tree object, String field, long otherBytes, FieldPath whole, List<FieldError> errors) {
        long size = otherBytes;
        for (Map.Entry<String, String> entry : object.stringMap(field).entrySet()) {
            String key = entry.getKey();
            errors.addAll(FieldError.invalid(FieldPath.of(field).key(key), key, Names.dataKey(key)));
            size += Base64.getDecoder().decode(entry.getValue()).length;
        }
        if (size > DATA_BYTES) {
            errors.add(FieldError.tooLong(whole, DATA_BYTES));
        }
    }

    /** Refuses changes to an object that was marked immutable. */
    static List<FieldError> frozen(Tree object, Tree old, String... fields) {
        return Stream.concat(Stream.of("immutable"), Stream.of(fields))
                .filter(field -> old.isTrue("immutable") && !Objects.equals(object.get(field), old.get(field)))
                .map(field -> FieldError.forbidden(FieldPath.of(field), "field is immutable when `immutable` is set"))
                .toList();
    }

    private static List<FieldError> metadataFinalizers(Tree object) {
        List<FieldError> errors = new ArrayList<>();
        List<String> finalizers = object.strings("metadata", "finalizers");
        for (int i = 0; i < finalizers.size(); i++) {
            errors.addAll(qualified(
                    finalizers.get(i), FieldPath.of("metadata", "finalizers").index(i)));
        }
        return errors;
    }

    private static List<FieldError> qualified(String finalizer, FieldPath path) {
        return ObjectMetaRules.isQualifiedFinalizer(finalizer)
                ? List.of()
                : List.of(FieldError.invalid(
                        path, finalizer, "name is neither a standard finalizer name nor is it fully qualified"));
    }
}
