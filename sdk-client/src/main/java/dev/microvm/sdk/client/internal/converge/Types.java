package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.catalog.Kinds;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the handle for an object of any kind, asking the server only about kinds that the SDK does not know. */
final class Types {
    private Types() {}

    static Optional<ResourceType<Unstructured>> find(ClusterSite site, String apiVersion, String kind) {
        return Stream.of(ResourceTypes.NAMESPACE, ResourceTypes.SECRET, ResourceTypes.CONFIG_MAP)
                .filter(type ->
                        type.apiVersion().equals(apiVersion) && type.kind().equals(kind))
                .findFirst()
                .or(() -> Kinds.find(apiVersion, kind).map(ResourceType::unstructured))
                .or(() -> site.api().discovery().findType(apiVersion, kind));
    }

    static ResourceType<Unstructured> of(ClusterSite site, Tree object) {
        String apiVersion = object.string("apiVersion");
        String kind = object.string("kind");
        return find(site, apiVersion, kind)
                .orElseThrow(() -> new NotFoundException(
                        "The server has no kind " + kind + " of " + apiVersion + ": install its CRD first"));
    }

    static Resources<Unstructured> handle(ClusterSite site, ResourceType<Unstructured> type, String namespace) {
        return site.api().resources(type).inNamespace(namespace.isEmpty() ? site.namespace() : namespace);
    }
}
