package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a stored object that this cluster's last apply set.
 *
 * @param fields in the form of {@code managedFields}, where {@code f:} begins a field and {@code k:} a list's item
 */
public record AppliedFields(Tree fields) {
    /** For each kind, the fields that a blueprint controls but renders only when they are set. */
    private static final Map<Kind, List<ApiField>> OPTIONAL_IN_BLUEPRINTS = Map.of(
            Kind.MICROVM_CLUSTER,
                    List.of(
                            ProviderField.SSH_KEYS,
                            ProviderField.TLS_SECRET,
                            ProviderField.PROXY,
                            ProviderField.TOKEN_SECRET),
            Kind.DEPLOYMENT, List.of(MachineField.FAILURE_DOMAIN));

    static AppliedFields of(Desired desired, Ownership ownership) {
        String manager = ownership.fieldManager(desired.object(), desired.stored());
        return new AppliedFields(
                desired.stored().map(stored -> stored.fieldsAppliedBy(manager)).orElse(Tree.EMPTY));
    }

    boolean has(String... path) {
        return fields.at(Stream.of(path).map(key -> "f:" + key).toArray(String[]::new)) != null;
    }

    /**
     * Returns the result of an apply without the fields that the goal no longer sets. Server-side apply keeps those for
     * as long as any other manager has written them too.
     */
    public static CapiObject withoutDropped(CapiObject result, Desired desired, Ownership ownership, Goal goal) {
        if (desired.patches()
                || desired.live().filter(stored -> !ownership.isShared(stored)).isEmpty()) {
            return result;
        }
        Tree wanted = desired.object().tree();
        // Leaving out the size is how a manifest hands it over to an autoscaler.
        Tree applied = of(desired, ownership)
                .fields()
                .without("f:spec", "f:replicas")
                .without("f:metadata", "f:ownerReferences")
                .without("f:metadata", "f:finalizers");
        Tree object = remove(result.tree(), wanted, applied);
        if (!desired.object().hasAnnotation(HostNotes.DRAINED)) {
            object = object.without("metadata", "annotations", HostNotes.DRAINED);
        }
        for (String[] path : goal.fromBlueprint() ? optionalInBlueprints(desired) : List.<String[]>of()) {
            object = wanted.at(path) == null ? object.without(path) : object;
        }
        return new CapiObject(object);
    }

    private static List<String[]> optionalInBlueprints(Desired desired) {
        if (desired.key().is(Kind.CONTROL_PLANE)) {
            return List.<String[]>of(new String[] {"metadata", "annotations", Keys.EXTERNAL_LOAD_BALANCER});
        }
        return OPTIONAL_IN_BLUEPRINTS.entrySet().stream()
                .filter(optional -> desired.key().is(optional.getKey()))
                .flatMap(optional -> optional.getValue().stream())
                .map(field -> field.path(desired.object().tree()))
                .toList();
    }

    private static Tree remove(Tree result, Tree wanted, Tree applied) {
        Tree.Builder kept = Tree.builder();
        result.forEach((key, value) -> {
            Tree below = applied.tree("f:" + key);
            if (!applied.containsKey("f:" + key)) {
                kept.put(key, value);
            } else if (value instanceof Tree map) {
                Tree rest = remove(map, wanted.tree(key), below);
                if (wanted.containsKey(key) || !rest.isEmpty() || map.isEmpty()) {
                    kept.put(key, rest);
                }
            } else if (value instanceof List<?> && !below.isEmpty()) {
                List<@Nullable Object> rest = withoutItems(result.list(key), wanted.list(key), below);
                if (wanted.containsKey(key) || !rest.isEmpty()) {
                    kept.put(key, rest);
                }
            } else if (wanted.containsKey(key)) {
                kept.put(key, value);
            }
        });
        return kept.build();
    }

    /** Removes the items that were applied before and are no longer wanted from a list that merges by key. */
    private static List<@Nullable Object> withoutItems(
            List<@Nullable Object> items, List<@Nullable Object> wanted, Tree applied) {
        List<Tree> dropped = applied.keySet().stream()
                .filter(key -> key.startsWith("k:"))
                .map(key -> Json.readTree(key.substring("k:".length())))
                .filter(key -> wanted.stream().noneMatch(item -> mayHaveKey(item, key)))
                .toList();
        return items.stream()
                .filter(item -> dropped.stream().noneMatch(key -> mayHaveKey(item, key)))
                .toList();
    }

    /** Tells whether an item may have this key. A key field that the item omits gets the server's default. */
    private static boolean mayHaveKey(@Nullable Object item, Tree key) {
        return item instanceof Tree tree
                && key.keySet().stream()
                        .allMatch(name -> !tree.containsKey(name) || Objects.equals(tree.get(name), key.get(name)));
    }
}
