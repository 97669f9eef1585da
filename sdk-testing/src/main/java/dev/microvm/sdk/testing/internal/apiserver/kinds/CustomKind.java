package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.model.internal.kubernetes.schema.Verdict;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of an established CRD. Its schema compiles on first use. */
final class CustomKind implements Kind {
    private static final double LARGEST_LONG = 0x1p63;

    private final Tree crd;
    private final Tree version;
    private final KindNames names;
    private final Tree blank;
    private final String shelf;
    private final String storageApiVersion;
    private final long definedAt;
    private final Map<String, CustomSchema> schemas = new ConcurrentHashMap<>();

    CustomKind(Tree crd, Tree version) {
        this.crd = crd;
        this.version = version;
        Tree accepted = crd.tree("status", "acceptedNames");
        names = new KindNames(
                crd.string("spec", "group"),
                version.string("name"),
                accepted.string("kind"),
                accepted.string("listKind"),
                accepted.string("plural"),
                accepted.string("singular"),
                accepted.strings("shortNames"),
                accepted.strings("categories"));
        blank = Tree.of("apiVersion", names.apiVersion(), "kind", names.kind());
        shelf = crd.string("metadata", "name");
        storageApiVersion = names.group() + "/" + CrdSchema.storageVersion(crd);
        definedAt = Store.versionOf(crd);
    }

    @Override
    public KindNames names() {
        return names;
    }

    @Override
    public String shelf() {
        return shelf;
    }

    @Override
    public boolean has(Trait trait) {
        return switch (trait) {
            case NAMESPACED -> crd.string("spec", "scope").equals("Namespaced");
            case STATUS -> version.at("subresources", "status") != null;
            case CUSTOM, GENERATION -> true;
            case UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE, RETURNS_DELETED, REVIEW -> false;
        };
    }

    boolean isServed() {
        return version.isTrue("served");
    }

    boolean isStorage() {
        return version.isTrue("storage");
    }

    /** Tells whether another state of the CRD defines just the same. */
    boolean isDefinedBy(Tree other) {
        return crd.string("metadata", "uid").equals(other.string("metadata", "uid"))
                && crd.tree("spec").equals(other.tree("spec"))
                && crd.tree("status", "acceptedNames").equals(other.tree("status", "acceptedNames"));
    }

    @Override
    public CustomSchema schema() {
        return schemaOf(names.apiVersion());
    }

    @Override
    public Decoded decodeApplied(Tree merged) {
        return schema().decodeApplied(merged);
    }

    private CustomSchema schemaOf(String apiVersion) {
        return schemas.computeIfAbsent(
                apiVersion,
                any -> CustomSchema.of(crd, apiVersion.substring(apiVersion.indexOf('/') + 1))
                        .orElseThrow(() -> Failure.unclassified(
                                "request to convert CR from an invalid group/version: " + apiVersion)));
    }

    @Override
    public Tree openApi() {
        return version.tree("schema", "openAPIV3Schema");
    }

    @Override
    public Tree scale() {
        return version.tree("subresources", "scale");
    }

    @Override
    public List<Column> columns() {
        List<Tree> declared = version.trees("additionalPrinterColumns");
        List<Tree> shown = declared.isEmpty()
                ? List.of(Tree.of("name", "Age", "type", "date", "jsonPath", ".metadata.creationTimestamp"))
                : declared;
        return Stream.concat(Stream.of(Column.NAME), shown.stream().map(Column::declared))
                .toList();
    }

    @Override
    public Map<String, List<String>> selectableFields() {
        List<String> labels = new ArrayList<>(List.of("metadata.name"));
        if (has(Trait.NAMESPACED)) {
            labels.add("metadata.namespace");
        }
        version.trees("selectableFields")
                .forEach(field -> labels.add(field.string("jsonPath").replaceFirst("^\\.", "")));
        return BuiltinKind.byLabel(labels);
    }

    @Override
    public Tree blank() {
        return blank;
    }

    @Override
    public Tree present(Tree stored) {
        String storedAs = stored.string("apiVersion");
        // An object that is older than the definition may lack its defaults, or have fields that it has dropped.
        Tree current = Store.versionOf(stored) > definedAt
                ? stored
                : (Tree) canonical(schemaOf(storedAs).decode(stored).object());
        return storedAs.equals(names.apiVersion()) ? current : schema().prune(convert(current, names.apiVersion()));
    }

    @Override
    public Tree toStored(Tree object) {
        boolean same = storageApiVersion.equals(names.apiVersion());
        return (Tree) canonical(
                same
                        ? object
                        : schemaOf(storageApiVersion)
                                .decode(convert(object, storageApiVersion))
                                .object());
    }

    private Tree convert(Tree object, String apiVersion) {
        if (crd.string("spec", "conversion", "strategy").equals("Webhook")) {
            throw Failure.notImplemented("conversion webhooks, which " + shelf + " needs to turn "
                    + object.string("apiVersion") + " into " + apiVersion);
        }
        return object.with("apiVersion", apiVersion);
    }

    /** Returns a value as it comes back from the real server's storage: keys sorted, and 2.0 as 2. */
    @SuppressWarnings("ReferenceEquality")
    private static Object canonical(Object value) {
        if (value instanceof Tree object) {
            Tree result = object;
            boolean sorted = true;
            for (int i = 0; i < object.size(); i++) {
                Object part = object.valueAt(i);
                Object better = part == null ? null : canonical(part);
                result = better == part ? result : result.with(object.keyAt(i), better);
                sorted &= i == 0 || object.keyAt(i - 1).compareTo(object.keyAt(i)) < 0;
            }
            return sorted ? result : result.sorted();
        }
        if (value instanceof TreeList list) {
            List<@Nullable Object> items = new ArrayList<>(list.size());
            boolean same = true;
            for (Object item : list) {
                Object better = item == null ? null : canonical(item);
                items.add(better);
                same &= better == item;
            }
            return same ? list : Tree.listOf(items);
        }
        return value instanceof Double number && number == Math.rint(number) && Math.abs(number) < LARGEST_LONG
                ? (Object) number.longValue()
                : value;
    }

    @Override
    public Verdict validate(Tree object, @Nullable Tree old, String subresource) {
        List<FieldError> mistyped = new ArrayList<>(0);
        for (String field : List.of("kind", "apiVersion")) {
            if (!object.string(field).equals(blank.string(field))) {
                mistyped.add(FieldError.invalid(
                        FieldPath.of(field), object.string(field), "must be " + blank.string(field)));
            }
        }
        if (!mistyped.isEmpty()) {
            return Verdict.of(mistyped);
        }
        return old != null && subresource.equals("status")
                ? schema().validateStatus(object, old)
                : schema().validate(object, old);
    }

    @Override
    public List<String> warnings() {
        if (!version.isTrue("deprecated")) {
            return List.of();
        }
        String advice = crd.trees("spec", "versions").stream()
                .filter(other -> other.isTrue("served") && !other.isTrue("deprecated"))
                .map(other -> other.string("name"))
                .filter(other -> Versions.PREFERRED_FIRST.compare(other, names.version()) < 0)
                .min(Versions.PREFERRED_FIRST)
                .map(better -> "; use " + names.group() + "/" + better + " " + names.kind())
                .orElse("");
        String standard = names.apiVersion() + " " + names.kind() + " is deprecated" + advice;
        return List.of(version.get("deprecationWarning") instanceof String custom ? custom : standard);
    }
}
