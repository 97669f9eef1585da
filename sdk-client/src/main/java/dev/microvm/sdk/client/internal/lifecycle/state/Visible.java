package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads across namespaces, as far as the caller is allowed to. No call requires that permission. */
public record Visible(Api api, String home) {
    /** Lists in all namespaces or, without that permission, in each that the caller can name and may read. */
    public List<CapiObject> list(Scope scope) {
        return listIfAllowed(scope.in(""))
                .orElseGet(() -> namespaces().stream()
                        .flatMap(namespace -> listIfAllowed(scope.in(namespace)).orElse(List.of()).stream())
                        .toList());
    }

    public List<CapiObject> list(Kind kind, Layout layout) {
        return list(Scope.of(kind.type(layout), ""));
    }

    /** Returns the namespaces in which the caller may list Clusters. The empty name stands for all. */
    public List<String> namespacesOfClusters(Layout layout) {
        Scope clusters = Scope.of(Kind.CLUSTER.type(layout), "");
        if (listIfAllowed(clusters).isPresent()) {
            return List.of("");
        }
        List<String> allowed = namespaces().stream()
                .filter(namespace -> listIfAllowed(clusters.in(namespace)).isPresent())
                .toList();
        // If none is allowed, the next read fails and tells the caller which permission is missing.
        return allowed.isEmpty() ? List.of(home) : allowed;
    }

    private List<String> namespaces() {
        return listIfAllowed(Scope.of(ResourceTypes.NAMESPACE, ""))
                .map(all -> all.stream().map(CapiObject::name))
                .orElseGet(() -> Stream.of(home, api.namespace()).distinct())
                .toList();
    }

    private Optional<List<CapiObject>> listIfAllowed(Scope scope) {
        try {
            return Optional.of(Listing.all(api.transport(), scope, api.warnings()).items().stream()
                    .map(CapiObject::new)
                    .toList());
        } catch (ForbiddenException e) {
            return Optional.empty();
        }
    }
}
