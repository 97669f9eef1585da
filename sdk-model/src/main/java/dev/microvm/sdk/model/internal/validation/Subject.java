package dev.microvm.sdk.model.internal.validation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Scalars;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One readable document, as it was given and as the API server would store it. */
final class Subject {
    private static final String DEFAULT_NAMESPACE = "default";

    private final Item item;
    private final Tree given;
    private final Key key;
    private final Schemas.@Nullable Served served;
    private final Decoded decoded;
    private final Tree defaulted;

    /** Creates a subject. {@code earlier} finds the object that this one replaces, on which a default may depend. */
    Subject(Item item, Schemas schemas, Function<Key, Optional<Subject>> earlier) {
        this.item = item;
        this.given = item.tree();
        this.served =
                schemas.find(given.string("apiVersion"), given.string("kind")).orElse(null);
        this.decoded = served == null
                ? new Decoded(given, List.of(), List.of())
                : served.schema().decode(given);
        String namespace = given.string("metadata", "namespace");
        this.key = new Key(
                ApiVersions.group(given.string("apiVersion")),
                given.string("kind"),
                served != null && !served.namespaced() ? "" : namespace.isEmpty() ? DEFAULT_NAMESPACE : namespace,
                given.string("metadata", "name"));
        Tree received = asReceived();
        // Only a cluster's own kinds are read further, and the others can be large.
        this.defaulted = schemas.hasWebhooks() && key.group().endsWith(Key.CLUSTER_API)
                ? Webhooks.mutate(
                        (Tree) requireNonNull(withWholeNumbers(received)),
                        earlier.apply(key).map(old -> old.defaulted).orElse(null))
                : received;
    }

    /**
     * Converts whole floating-point numbers, because JSON's {@code 2.0} is accepted as an integer and reaches the
     * provider as one.
     */
    private static @Nullable Object withWholeNumbers(@Nullable Object value) {
        if (value instanceof Tree tree) {
            Tree.Builder changed = Tree.builder();
            tree.forEach((key, child) -> changed.put(key, withWholeNumbers(child)));
            return changed.build();
        }
        return value instanceof List<?> items
                ? items.stream().map(Subject::withWholeNumbers).toList()
                : Scalars.wholeIfPossible(value);
    }

    Item item() {
        return item;
    }

    Tree given() {
        return given;
    }

    Key key() {
        return key;
    }

    /** Returns the kind's schema, unless the kind is unknown. Only then do the later layers look at the object. */
    Optional<Schemas.Served> served() {
        return Optional.ofNullable(served);
    }

    Decoded decoded() {
        return decoded;
    }

    /**
     * Returns the object as the server holds it before any webhook: with a name and a namespace, and without
     * server-owned fields.
     */
    Tree asReceived() {
        Tree metadata = decoded.object().tree("metadata");
        for (String owned : List.of(
                "uid",
                "resourceVersion",
                "generation",
                "creationTimestamp",
                "deletionTimestamp",
                "deletionGracePeriodSeconds",
                "managedFields")) {
            metadata = metadata.without(owned);
        }
        metadata =
                key.namespace().isEmpty() ? metadata.without("namespace") : metadata.with("namespace", key.namespace());
        if (metadata.containsKey("ownerReferences")) {
            // The server drops exact repeats before it validates.
            metadata = metadata.with("ownerReferences", new LinkedHashSet<>(metadata.list("ownerReferences")));
        }
        String prefix = metadata.string("generateName");
        if (key.name().isEmpty() && !prefix.isEmpty()) {
            metadata = metadata.with("name", prefix.substring(0, Math.min(prefix.length(), 58)) + "xxxxx");
        }
        Tree object = decoded.object().with("metadata", metadata);
        return served != null && served.ownsStatus() ? object.without("status") : object;
    }

    /** Returns the object with the defaults of its schema and its webhook. */
    Field root() {
        return Field.root(defaulted);
    }

    Field at(String keys) {
        return root().at(keys);
    }

    Field at(ApiField field) {
        return field.in(defaulted);
    }

    KubeadmSpec kubeadm() {
        return KubeadmSpec.of(defaulted);
    }

    NodeMachine machine() {
        return NodeMachine.of(defaulted);
    }

    Layout layout() {
        return Layout.of(given).orElse(Layout.V1BETA1);
    }

    /** Tells whether this is a served object of this kind, and not another group's kind of the same name. */
    boolean is(Kind kind) {
        return served != null && key.kind().equals(kind.kind()) && key.group().equals(kind.group());
    }

    /** Returns the key of the object that one of this object's references names. */
    Key target(Field reference) {
        return key.sibling(
                layout().groupOf(reference),
                reference.child("kind").string(),
                reference.child("name").string());
    }
}
