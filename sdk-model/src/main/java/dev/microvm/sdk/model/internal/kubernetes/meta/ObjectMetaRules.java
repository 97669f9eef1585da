package dev.microvm.sdk.model.internal.kubernetes.meta;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The API server's rules for every object's {@code metadata}. */
public final class ObjectMetaRules {
    public static final FieldPath METADATA = FieldPath.of("metadata");
    public static final String ORPHAN = "orphan";
    public static final String FOREGROUND_DELETION = "foregroundDeletion";

    private static final int ANNOTATION_BYTES = 256 * 1024;

    private ObjectMetaRules() {}

    /**
     * Checks metadata by itself.
     *
     * @param nameRule a rule of {@link Names}
     */
    public static List<FieldError> check(
            Tree metadata, FieldPath path, boolean namespaced, Function<String, List<String>> nameRule) {
        List<FieldError> errors = new ArrayList<>();
        String prefix = metadata.string("generateName");
        if (!prefix.isEmpty()) {
            // A suffix follows, so the prefix may end in a dash.
            boolean dashed = prefix.length() > 1 && prefix.endsWith("-");
            String masked = dashed ? prefix.substring(0, prefix.length() - 2) + "a" : prefix;
            errors.addAll(FieldError.invalid(path.child("generateName"), prefix, nameRule.apply(masked)));
        }
        String name = metadata.string("name");
        if (name.isEmpty()) {
            errors.add(FieldError.required(path.child("name"), "name or generateName is required"));
        } else {
            errors.addAll(FieldError.invalid(path.child("name"), name, nameRule.apply(name)));
        }
        errors.addAll(namespace(metadata.string("namespace"), path.child("namespace"), namespaced));
        long generation = metadata.integer("generation").orElse(0);
        if (generation < 0) {
            errors.add(FieldError.invalid(path.child("generation"), generation, "must be greater than or equal to 0"));
        }
        errors.addAll(contents(metadata, path));
        errors.addAll(finalizers(metadata.strings("finalizers"), path.child("finalizers")));
        return errors;
    }

    /** Checks what an update may not change. Like the server, it checks labels, annotations and owners again. */
    public static List<FieldError> checkUpdate(Tree metadata, Tree old) {
        List<FieldError> errors = new ArrayList<>();
        if (old.containsKey("deletionTimestamp")) {
            Set<String> added = new TreeSet<>(metadata.strings("finalizers"));
            added.removeAll(old.strings("finalizers"));
            if (!added.isEmpty()) {
                errors.add(FieldError.forbidden(
                        METADATA.child("finalizers"),
                        "no new finalizers can be added if the object is being deleted, found new finalizers []string{"
                                + added.stream().map(GoText::quote).collect(Collectors.joining(", ")) + "}"));
            }
        }
        for (String field : List.of(
                "name", "namespace", "uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds")) {
            if (!Objects.equals(metadata.get(field), old.get(field))) {
                errors.add(FieldError.immutable(METADATA.child(field), metadata.get(field)));
            }
        }
        errors.addAll(contents(metadata, METADATA));
        return errors;
    }

    public static List<FieldError> labels(Tree labels, FieldPath path) {
        List<FieldError> errors = new ArrayList<>();
        labels.forEach((key, value) -> {
            errors.addAll(FieldError.invalid(path, key, Names.qualifiedName(key)));
            if (value instanceof String text) {
                errors.addAll(FieldError.invalid(path, text, Names.labelValue(text)));
            }
        });
        return errors;
    }

    public static List<FieldError> annotations(Tree annotations, FieldPath path) {
        List<FieldError> errors = new ArrayList<>();
        long size = 0;
        for (int i = 0; i < annotations.size(); i++) {
            String key = annotations.keyAt(i);
            errors.addAll(FieldError.invalid(path, key, Names.qualifiedName(key.toLowerCase(Locale.ROOT))));
            size += Names.byteLength(key) + Names.byteLength(annotations.string(key));
        }
        if (size > ANNOTATION_BYTES) {
            errors.add(FieldError.tooLong(path, ANNOTATION_BYTES));
        }
        return errors;
    }

    /** Tells whether a finalizer has a domain, or is one of the three that need none. */
    public static boolean isQualifiedFinalizer(String name) {
        return name.contains("/")
                || name.equals("kubernetes")
                || name.equals(ORPHAN)
                || name.equals(FOREGROUND_DELETION);
    }

    private static List<FieldError> namespace(String namespace, FieldPath path, boolean namespaced) {
        if (!namespaced) {
            return namespace.isEmpty() ? List.of() : List.of(FieldError.forbidden(path, "not allowed on this type"));
        }
        return namespace.isEmpty()
                ? List.of(FieldError.required(path, ""))
                : FieldError.invalid(path, namespace, Names.dnsLabel(namespace));
    }

    private static List<FieldError> contents(Tree metadata, FieldPath path) {
        List<FieldError> errors = labels(metadata.tree("labels"), path.child("labels"));
        errors.addAll(annotations(metadata.tree("annotations"), path.child("annotations")));
        errors.addAll(owners(metadata.trees("ownerReferences"), path.child("ownerReferences")));
        return errors;
    }

    private static List<FieldError> owners(List<Tree> owners, FieldPath path) {
        List<FieldError> errors = new ArrayList<>();
        String controller = null;
        for (Tree owner : owners) {
            String apiVersion = owner.string("apiVersion");
            if (apiVersion.isEmpty()
                    || apiVersion.endsWith("/")
                    || apiVersion.indexOf('/') != apiVersion.lastIndexOf('/')) {
                errors.add(FieldError.invalid(path.child("apiVersion"), apiVersion, "version must not be empty"));
            }
            for (String field : List.of("kind", "name", "uid")) {
                if (owner.string(field).isEmpty()) {
                    errors.add(FieldError.invalid(path.child(field), "", "must not be empty"));
                }
            }
            if (apiVersion.equals("v1") && owner.string("kind").equals("Event")) {
                errors.add(FieldError.invalid(path, owner, "/v1, Kind=Event is disallowed from being an owner"));
            }
            if (owner.isTrue("controller")) {
                String name = owner.string("kind") + "/" + owner.string("name");
                if (controller == null) {
                    controller = name;
                } else {
                    errors.add(FieldError.invalid(
                            path,
                            owners,
                            "Only one reference can have Controller set to true. Found \"true\" in references for "
                                    + controller + " and " + name));
                }
            }
        }
        return errors;
    }

    private static List<FieldError> finalizers(List<String> finalizers, FieldPath path) {
        List<FieldError> errors = new ArrayList<>();
        for (String finalizer : finalizers) {
            errors.addAll(FieldError.invalid(path, finalizer, Names.qualifiedName(finalizer)));
        }
        if (finalizers.contains(ORPHAN) && finalizers.contains(FOREGROUND_DELETION)) {
            errors.add(
                    FieldError.invalid(path, finalizers, "finalizer orphan and foregroundDeletion cannot be both set"));
        }
        return errors;
    }
}
