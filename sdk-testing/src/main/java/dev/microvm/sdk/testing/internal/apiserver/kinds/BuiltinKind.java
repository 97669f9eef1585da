package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import dev.microvm.sdk.model.internal.kubernetes.schema.CoreRules;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Verdict;
import dev.microvm.sdk.testing.internal.apiserver.models.Models;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kind that the server has from the start, in its one version. The setters are for building it. */
class BuiltinKind implements Kind {
    private final @Nullable StructSchema ownSchema;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final Map<String, List<String>> selectable = byLabel(List.of("metadata.name", "metadata.namespace"));
    private final String shelf;
    private KindNames names;
    private Tree scale = Tree.EMPTY;
    private Supplier<List<Column>> columns = () -> List.of(Column.NAME, Column.AGE);
    private BiFunction<Tree, @Nullable Tree, Tree> preparation = (object, old) -> object;

    /** Makes a kind that is only stored, with the fields of the official client's model. */
    BuiltinKind(String apiVersion, String kind, Trait... traits) {
        this(apiVersion, kind, (StructSchema) null, traits);
    }

    BuiltinKind(String apiVersion, String kind, @Nullable StructSchema schema, Trait... traits) {
        String singular = kind.toLowerCase(Locale.ROOT);
        int slash = apiVersion.indexOf('/');
        this.names = new KindNames(
                apiVersion.substring(0, Math.max(0, slash)),
                apiVersion.substring(slash + 1),
                kind,
                kind + "List",
                pluralOf(singular),
                singular,
                List.of(),
                List.of());
        this.shelf = names.resource().toString();
        this.ownSchema = schema;
        this.traits.addAll(List.of(traits));
    }

    private static String pluralOf(String singular) {
        if (singular.endsWith("ss")) {
            return singular + "es";
        }
        if (singular.endsWith("y")) {
            return singular.substring(0, singular.length() - 1) + "ies";
        }
        return singular.endsWith("s") ? singular : singular + "s";
    }

    static Map<String, List<String>> byLabel(List<String> labels) {
        Map<String, List<String>> paths = new HashMap<>();
        labels.forEach(label -> paths.put(label, List.of(label.split("\\.", -1))));
        return paths;
    }

    BuiltinKind alias(List<String> shortNames, String... categories) {
        names = new KindNames(
                names.group(),
                names.version(),
                names.kind(),
                names.listKind(),
                names.plural(),
                names.singular(),
                shortNames,
                List.of(categories));
        return this;
    }

    BuiltinKind selectable(String... labels) {
        selectable.putAll(byLabel(List.of(labels)));
        return this;
    }

    BuiltinKind selectableAs(String label, String... path) {
        selectable.put(label, List.of(path));
        return this;
    }

    BuiltinKind notSelectable(String label) {
        selectable.remove(label);
        return this;
    }

    BuiltinKind scaled() {
        scale = Tree.of(
                "specReplicasPath",
                ".spec.replicas",
                "statusReplicasPath",
                ".status.replicas",
                "labelSelectorPath",
                ".spec.selector");
        return this;
    }

    BuiltinKind printed(Supplier<List<Column>> shown) {
        columns = shown;
        return this;
    }

    BuiltinKind prepared(BiFunction<Tree, @Nullable Tree, Tree> step) {
        preparation = step;
        return this;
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
        return traits.contains(trait);
    }

    @Override
    public StructSchema schema() {
        return ownSchema != null ? ownSchema : Models.schemaOf(names.version().toUpperCase(Locale.ROOT) + names.kind());
    }

    @Override
    public Tree openApi() {
        return schema().shape();
    }

    @Override
    public Tree scale() {
        return scale;
    }

    @Override
    public List<Column> columns() {
        return columns.get();
    }

    @Override
    public Map<String, List<String>> selectableFields() {
        return selectable;
    }

    @Override
    public void checkSelectable(String label) {
        if (!selectable.containsKey(label)
                && selectable.keySet().stream().allMatch(known -> known.startsWith("metadata."))) {
            throw Failure.badRequest(GoText.quote(label)
                    + " is not a known field selector: only \"metadata.name\", \"metadata.namespace\"");
        }
        Kind.super.checkSelectable(label);
    }

    @Override
    public Tree blank() {
        return schema().blank().with("apiVersion", names.apiVersion()).with("kind", names.kind());
    }

    @Override
    public Tree present(Tree stored) {
        return stored;
    }

    @Override
    public Tree toStored(Tree object) {
        return schema().decode(object).object();
    }

    @Override
    public Tree prepare(Tree object, @Nullable Tree old) {
        return preparation.apply(object, old);
    }

    @Override
    public Verdict validate(Tree object, @Nullable Tree old, String subresource) {
        if (old == null || subresource.isEmpty() || subresource.equals("scale")) {
            return schema().validate(object, old);
        }
        List<FieldError> errors = ObjectMetaRules.checkUpdate(object.tree("metadata"), old.tree("metadata"));
        if (this == BuiltinKinds.NAMESPACE) {
            errors.addAll(
                    subresource.equals("status")
                            ? Namespaces.checkPhase(object)
                            : CoreRules.namespaceFinalizers(object));
        }
        return Verdict.of(errors);
    }
}
