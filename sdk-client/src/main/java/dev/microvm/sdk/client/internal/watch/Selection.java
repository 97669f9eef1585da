package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * One group among the objects of a scope.
 *
 * @param group empty for all groups
 */
public record Selection(Scope scope, Grouping grouping, String group) {
    /** Reads the objects. The version is that of the first list, which none of them is older than. */
    public Listing read(Transport transport, Consumer<String> warnings) {
        Map<String, Tree> objects = new TreeMap<>();
        String version = "";
        for (Scope part : group.isEmpty() ? List.of(scope) : grouping.narrow(scope, group)) {
            Listing listing = Listing.all(transport, part, warnings);
            version = version.isEmpty() ? listing.resourceVersion() : version;
            listing.items().stream()
                    .filter(object ->
                            group.isEmpty() || grouping.groupOf(object).equals(group))
                    .forEach(object -> objects.put(Scope.key(object), object));
        }
        return new Listing(List.copyOf(objects.values()), version, "");
    }

    /** Returns the key that identifies the group across namespaces, or an empty string if all groups are selected. */
    public String key() {
        return group.isEmpty() ? "" : Scope.key(scope.namespace(), group);
    }

    /** Returns the {@link #key} of the group that an object is in. */
    public String keyOf(Tree object) {
        return Scope.key(object.string("metadata", "namespace"), grouping.groupOf(object));
    }

    /** Returns all groups of a namespace, or of all namespaces if that is empty. */
    public Selection allIn(String namespace) {
        return new Selection(scope.in(namespace), grouping, "");
    }
}
