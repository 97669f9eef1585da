package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the server demands of a CustomResourceDefinition, apart from the inside of its schemas. */
final class CrdRules {
    private static final FieldPath SPEC = FieldPath.of("spec");
    private static final List<String> COLUMN_TYPES = List.of("boolean", "date", "integer", "number", "string");
    private static final String ONE_STORAGE_VERSION = "must have exactly one version marked as storage version";

    private final Tree crd;
    private final List<Tree> versions;
    private final List<FieldError> errors = new ArrayList<>();

    private CrdRules(Tree crd) {
        this.crd = crd;
        this.versions = crd.trees("spec", "versions");
    }

    static List<FieldError> check(Tree crd, @Nullable Tree old) {
        CrdRules rules = new CrdRules(crd);
        rules.metadata(old);
        rules.groupAndScope();
        rules.names();
        rules.versions();
        rules.eachVersion("schema", "validation", rules::schema);
        rules.eachVersion("subresources", "subresources", rules::subresources);
        rules.eachVersion("additionalPrinterColumns", "additionalPrinterColumns", rules::columns);
        rules.eachVersion("selectableFields", "selectableFields", rules::selectableFields);
        rules.conversion();
        if (old != null) {
            rules.unchanged(old, "scope");
            rules.unchanged(old, "names", "kind");
            rules.unchanged(old, "group");
            rules.unchanged(old, "names", "plural");
        }
        return rules.errors;
    }

    private void metadata(@Nullable Tree old) {
        if (old != null) {
            errors.addAll(ObjectMetaRules.checkUpdate(crd.tree("metadata"), old.tree("metadata")));
            return;
        }
        String expected = crd.string("spec", "names", "plural") + "." + crd.string("spec", "group");
        errors.addAll(ObjectMetaRules.check(crd.tree("metadata"), ObjectMetaRules.METADATA, false, name -> {
            List<String> problems = new ArrayList<>(Names.dnsSubdomain(name));
            if (!name.equals(expected)) {
                problems.add("must be spec.names.plural+\".\"+spec.group");
            }
            return problems;
        }));
    }

    private void groupAndScope() {
        String group = crd.string("spec", "group");
        if (isPresent(group, SPEC.child("group"))
                && satisfies(Names::dnsSubdomain, group, SPEC.child("group"))
                && !group.contains(".")) {
            errors.add(FieldError.invalid(SPEC.child("group"), group, "should be a domain with at least one dot"));
        }
        String approval = "api-approved.kubernetes.io";
        if (group.matches("(.*\\.)?(k8s|kubernetes)\\.io")
                && crd.string("metadata", "annotations", approval).isEmpty()) {
            errors.add(FieldError.required(
                    FieldPath.of("metadata", "annotations").key(approval),
                    "protected groups must have approval annotation \"" + approval
                            + "\", see https://github.com/kubernetes/enhancements/pull/1111"));
        }
        oneOf(List.of("Cluster", "Namespaced"), crd.string("spec", "scope"), SPEC.child("scope"));
        if (crd.isTrue("spec", "preserveUnknownFields")) {
            errors.add(
                    FieldError.invalid(
                            SPEC.child("preserveUnknownFields"),
                            true,
                            "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead"));
        }
    }

    private void names() {
        Tree names = crd.tree("spec", "names");
        FieldPath path = SPEC.child("names");
        for (String field : List.of("plural", "singular")) {
            if (isPresent(names.string(field), path.child(field))) {
                satisfies(Names::dns1035Label, names.string(field), path.child(field));
            }
        }
        for (String field : List.of("kind", "listKind")) {
            if (isPresent(names.string(field), path.child(field))) {
                errors.addAll(CustomSchema.checkKindName(names.string(field), path.child(field)));
            }
        }
        if (!names.string("kind").isEmpty() && names.string("kind").equals(names.string("listKind"))) {
            errors.add(FieldError.invalid(
                    path.child("listKind"), names.string("listKind"), "kind and listKind may not be the same"));
        }
        for (String field : List.of("shortNames", "categories")) {
            for (int i = 0; i < names.strings(field).size(); i++) {
                satisfies(
                        Names::dns1035Label,
                        names.strings(field).get(i),
                        path.child(field).index(i));
            }
        }
    }

    private void versions() {
        FieldPath path = SPEC.child("versions");
        List<String> names =
                versions.stream().map(version -> version.string("name")).toList();
        for (int i = 0; i < versions.size(); i++) {
            satisfies(Names::dns1035Label, names.get(i), path.index(i).child("name"));
            if (versions.get(i).at("schema", "openAPIV3Schema") == null) {
                errors.add(FieldError.required(path.index(i).child("schema").child("openAPIV3Schema"), ""));
            }
        }
        List<Tree> shown = versions.stream().map(CrdRules::asShown).toList();
        if (new HashSet<>(names).size() < names.size()) {
            errors.add(FieldError.invalid(path, shown, "must contain unique version names"));
        }
        if (versions.stream().filter(version -> version.isTrue("storage")).count() != 1) {
            errors.add(FieldError.invalid(path, shown, ONE_STORAGE_VERSION));
        }
        List<String> stored = crd.strings("status", "storedVersions");
        FieldPath storedPath = FieldPath.of("status", "storedVersions");
        if (stored.isEmpty()) {
            errors.add(FieldError.invalid(storedPath, null, "must have at least one stored version"));
        }
        for (int i = 0; i < stored.size(); i++) {
            if (!names.contains(stored.get(i))) {
                errors.add(FieldError.invalid(
                        storedPath.index(i),
                        stored.get(i),
                        "missing from spec.versions; " + stored.get(i)
                                + " was previously a storage version, and must remain in spec.versions until a storage migration ensures no data"
                                + " remains persisted in " + stored.get(i) + " and removes " + stored.get(i)
                                + " from status.storedVersions"));
            }
        }
    }

    /** Returns a version as errors show it, without the fields that all versions share. */
    private static Tree asShown(Tree version) {
        Tree.Builder shown = Tree.builder()
                .put("Name", version.get("name"))
                .put("Served", version.get("served"))
                .put("Storage", version.get("storage"))
                .put("Deprecated", version.isTrue("deprecated"))
                .put("DeprecationWarning", version.get("deprecationWarning"));
        List.of("Schema", "Subresources", "AdditionalPrinterColumns", "SelectableFields")
                .forEach(field -> shown.put(field, null));
        return shown.build();
    }

    /** Where all versions agree on a field, the server reports it once, under the name that it had in v1beta1. */
    private void eachVersion(String field, String sharedName, BiConsumer<Tree, FieldPath> check) {
        if (versions.stream().map(version -> version.get(field)).distinct().count() == 1) {
            check.accept(versions.get(0), SPEC.child(sharedName));
            return;
        }
        for (int i = 0; i < versions.size(); i++) {
            check.accept(versions.get(i), SPEC.child("versions").index(i).child(field));
        }
    }

    private void schema(Tree version, FieldPath path) {
        if (version.at("schema", "openAPIV3Schema") instanceof Tree schema) {
            errors.addAll(SchemaDefinitionRules.check(schema, path.child("openAPIV3Schema")));
        }
    }

    private void subresources(Tree version, FieldPath path) {
        if (version.at("subresources", "scale") instanceof Tree scale) {
            for (String part : List.of("spec", "status")) {
                String text = scale.string(part + "ReplicasPath");
                FieldPath at = path.child("scale." + part + "ReplicasPath");
                if (isJsonPath(text, at) && !text.startsWith("." + part + ".")) {
                    errors.add(FieldError.invalid(at, text, "should be a json path under ." + part));
                }
            }
        }
    }

    private void columns(Tree version, FieldPath path) {
        List<Tree> columns = version.trees("additionalPrinterColumns");
        for (int i = 0; i < columns.size(); i++) {
            Tree column = columns.get(i);
            isPresent(column.string("name"), path.index(i).child("name"));
            String type = column.string("type");
            if (!COLUMN_TYPES.contains(type)) {
                String demand = "must be one of " + String.join(",", COLUMN_TYPES);
                FieldPath at = path.index(i).child("type");
                errors.add(type.isEmpty() ? FieldError.required(at, demand) : FieldError.invalid(at, type, demand));
            }
            isJsonPath(column.string("jsonPath"), path.index(i).child("JSONPath"));
        }
    }

    private void selectableFields(Tree version, FieldPath path) {
        List<Tree> fields = version.trees("selectableFields");
        for (int i = 0; i < fields.size(); i++) {
            String text = fields.get(i).string("jsonPath");
            Tree schema = version.tree("schema", "openAPIV3Schema");
            for (String name : text.replaceFirst("^\\.", "").split("\\.", -1)) {
                schema = schema.containsKey("properties")
                        ? schema.tree("properties", name)
                        : schema.tree("additionalProperties");
            }
            if (!List.of("string", "boolean", "integer").contains(schema.string("type"))) {
                errors.add(
                        FieldError.invalid(
                                path.index(i).child("jsonPath"),
                                text,
                                schema.isEmpty()
                                        ? "is an invalid path: does not refer to a valid field"
                                        : "must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed."));
            }
        }
    }

    private void conversion() {
        Tree conversion = crd.tree("spec", "conversion");
        FieldPath path = SPEC.child("conversion");
        oneOf(List.of("None", "Webhook"), conversion.string("strategy"), path.child("strategy"));
        if (conversion.string("strategy").equals("Webhook") && conversion.at("webhook", "clientConfig") == null) {
            errors.add(
                    FieldError.required(path.child("webhookClientConfig"), "required when strategy is set to Webhook"));
        }
        if (conversion.string("strategy").equals("Webhook")
                && conversion.list("webhook", "conversionReviewVersions").isEmpty()) {
            errors.add(FieldError.required(path.child("conversionReviewVersions"), ""));
        }
    }

    private void unchanged(Tree old, String... field) {
        String value = crd.tree("spec").string(field);
        if (!value.equals(old.tree("spec").string(field))) {
            errors.add(FieldError.immutable(SPEC.child(String.join(".", field)), value));
        }
    }

    private boolean isJsonPath(String text, FieldPath path) {
        if (isPresent(text, path) && !text.startsWith(".")) {
            errors.add(FieldError.invalid(path, text, "must be a simple json path starting with ."));
        }
        return text.startsWith(".");
    }

    private void oneOf(List<String> choices, String value, FieldPath path) {
        if (isPresent(value, path) && !choices.contains(value)) {
            errors.add(FieldError.notSupported(path, value, choices));
        }
    }

    private boolean isPresent(String value, FieldPath path) {
        if (value.isEmpty()) {
            errors.add(FieldError.required(path, ""));
        }
        return !value.isEmpty();
    }

    private boolean satisfies(Function<String, List<String>> rule, String value, FieldPath path) {
        List<String> problems = rule.apply(value);
        if (!problems.isEmpty()) {
            errors.add(FieldError.invalid(path, value, String.join(",", problems)));
        }
        return problems.isEmpty();
    }
}
