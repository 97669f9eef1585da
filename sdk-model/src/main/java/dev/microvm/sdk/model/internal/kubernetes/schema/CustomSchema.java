package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The schema of one version of a CustomResourceDefinition. */
public final class CustomSchema implements KindSchema {
    /** Equal schemas are compiled once, for as long as one of them is in use. */
    private static final Map<Tree, Schema> COMPILED = Collections.synchronizedMap(new WeakHashMap<>());

    private static final Set<FieldError.Type> STOP_RULES = Set.of(
            FieldError.Type.REQUIRED,
            FieldError.Type.NOT_SUPPORTED,
            FieldError.Type.TOO_LONG,
            FieldError.Type.TOO_MANY,
            FieldError.Type.TYPE_INVALID);

    private final Schema root;
    private final boolean namespaced;
    private final Tree scale;

    private CustomSchema(Tree crd, Tree version) {
        root = COMPILED.computeIfAbsent(version.tree("schema", "openAPIV3Schema"), Schema::compile);
        namespaced = crd.string("spec", "scope").equals("Namespaced");
        scale = version.tree("subresources", "scale");
    }

    /** Returns the schema of a version, served or not, if the CRD has it. */
    public static Optional<CustomSchema> of(Tree crd, String version) {
        for (Tree candidate : crd.trees("spec", "versions")) {
            if (candidate.string("name").equals(version)) {
                return Optional.of(new CustomSchema(crd, candidate));
            }
        }
        return Optional.empty();
    }

    /** Checks the name of a kind. */
    public static List<FieldError> checkKindName(String kind, FieldPath path) {
        List<String> problems = Names.dns1035Label(kind.toLowerCase(Locale.ROOT));
        return problems.isEmpty()
                ? List.of()
                : List.of(FieldError.invalid(
                        path, kind, "may have mixed case, but should otherwise match: " + String.join(",", problems)));
    }

    @Override
    public Schema root() {
        return root;
    }

    @Override
    public Decoded decode(Tree object) {
        return CustomDecoder.decode(root, object, CustomDecoder.Mode.REQUEST);
    }

    /** Decodes what server-side apply has merged, in which the server leaves nulls for validation to refuse. */
    public Decoded decodeApplied(Tree object) {
        return CustomDecoder.decode(root, object, CustomDecoder.Mode.APPLY);
    }

    /** Drops what this version does not have from an object of another, and applies no defaults. */
    public Tree prune(Tree object) {
        return CustomDecoder.decode(root, object, CustomDecoder.Mode.CONVERSION).object();
    }

    @Override
    public Verdict validate(Tree object, @Nullable Tree old) {
        Tree metadata = object.tree("metadata");
        List<FieldError> errors = old == null
                ? ObjectMetaRules.check(metadata, ObjectMetaRules.METADATA, namespaced, Names::dnsSubdomain)
                : ObjectMetaRules.checkUpdate(metadata, old.tree("metadata"));
        errors.addAll(ValueValidator.validate(root, object, old, FieldPath.ROOT));
        checkReplicas(object, "specReplicasPath", errors);
        checkReplicas(object, "statusReplicasPath", errors);
        errors.addAll(Structure.embeddedResources(root, object));
        Verdict verdict = finish(object, old, errors);
        if (errors.isEmpty()) {
            verdict.warnings().addAll(finalizerWarnings(metadata, old));
        }
        return verdict;
    }

    /** Validates a write to the status subresource, where the schema's bounds apply to the status alone. */
    public Verdict validateStatus(Tree object, Tree old) {
        List<FieldError> errors = ObjectMetaRules.checkUpdate(object.tree("metadata"), old.tree("metadata"));
        Schema status = root.property("status");
        if (status != null && object.containsKey("status")) {
            errors.addAll(ValueValidator.validateBelow(
                    FieldPath.of("status"), status, object.get("status"), old.get("status")));
        }
        checkReplicas(object, "statusReplicasPath", errors);
        return finish(object, old, errors);
    }

    private Verdict finish(Tree object, @Nullable Tree old, List<FieldError> errors) {
        List<FieldError> duplicates = Structure.duplicates(root, object, FieldPath.ROOT);
        if (!duplicates.isEmpty()
                && Structure.duplicates(root, old, FieldPath.ROOT).isEmpty()) {
            errors.addAll(duplicates);
        }
        Verdict verdict = new Verdict(errors, new ArrayList<>(0), new ArrayList<>(0));
        if (!root.containsRules()) {
            return verdict;
        }
        if (errors.stream().anyMatch(error -> STOP_RULES.contains(error.type()))) {
            errors.add(FieldError.invalid(
                    FieldPath.ROOT,
                    null,
                    "some validation rules were not checked because the object was invalid; correct the existing"
                            + " errors to complete validation"));
        } else {
            new RuleValidator(verdict).visit(root, object, old, FieldPath.ROOT, false);
        }
        return verdict;
    }

    private void checkReplicas(Tree object, String setting, List<FieldError> errors) {
        String path = scale.string(setting);
        if (path.isEmpty()) {
            return;
        }
        Object replicas = object;
        for (String key : path.substring(1).split("\\.", -1)) {
            if (replicas != null && !(replicas instanceof Tree)) {
                errors.add(
                        FieldError.invalid(FieldPath.of(path), 0L, path + " accessor error: its parent is no object"));
            }
            replicas = replicas instanceof Tree parent ? parent.get(key) : null;
        }
        if (replicas instanceof Long count && (count < 0 || count > Integer.MAX_VALUE)) {
            String demand = count < 0
                    ? "should be a non-negative integer"
                    : "should be less than or equal to " + Integer.MAX_VALUE;
            errors.add(FieldError.invalid(FieldPath.of(path), count, demand));
        }
    }

    private static List<String> finalizerWarnings(Tree metadata, @Nullable Tree old) {
        if (!metadata.containsKey("finalizers")) {
            return List.of();
        }
        List<String> warnings = new ArrayList<>(0);
        for (String finalizer : new TreeSet<>(metadata.strings("finalizers"))) {
            boolean added =
                    old == null || !old.strings("metadata", "finalizers").contains(finalizer);
            if (added
                    && !ObjectMetaRules.isQualifiedFinalizer(finalizer)
                    && Names.qualifiedName(finalizer).isEmpty()) {
                warnings.add(
                        "metadata.finalizers: " + GoText.quote(finalizer) + ": prefer a domain-qualified finalizer name"
                                + (finalizer.contains(".") ? " including a path (/)" : "")
                                + " to avoid accidental conflicts with other finalizer writers");
            }
        }
        return warnings;
    }
}
