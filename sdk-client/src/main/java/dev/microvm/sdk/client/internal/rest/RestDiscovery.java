package dev.microvm.sdk.client.internal.rest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.http.Request;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Discovery through the server's {@code /api} and {@code /apis} documents. */
record RestDiscovery(Transport transport, Consumer<String> warnings) implements Discovery {
    @Override
    public String serverVersion() {
        return read("/version").string("gitVersion");
    }

    @Override
    public List<String> groups() {
        return read("/apis").trees("groups").stream()
                .map(group -> group.string("name"))
                .toList();
    }

    @Override
    public List<String> versions(String group) {
        if (group.isEmpty()) {
            return read("/api").strings("versions");
        }
        Tree found = readIfServed(Scope.groupPath(group));
        return Stream.concat(Stream.of(found.tree("preferredVersion")), found.trees("versions").stream())
                .map(version -> version.string("version"))
                .filter(version -> !version.isEmpty())
                .distinct()
                .toList();
    }

    @Override
    public List<ResourceType<Unstructured>> types(String apiVersion) {
        return readIfServed(Scope.versionPath(apiVersion)).trees("resources").stream()
                .filter(resource -> !resource.string("name").contains("/"))
                .map(resource -> {
                    ResourceType<Unstructured> type =
                            ResourceType.of(apiVersion, resource.string("kind"), resource.string("name"));
                    return resource.isTrue("namespaced") ? type : type.clusterScoped();
                })
                .toList();
    }

    @Override
    public Optional<ResourceType<Unstructured>> findType(String apiVersion, String kind) {
        requireNonNull(kind, "kind");
        return types(apiVersion).stream()
                .filter(type -> type.kind().equals(kind))
                .findFirst();
    }

    private Tree readIfServed(String path) {
        return transport
                .sendOrEmpty(request(path), NotFoundException.class::isInstance)
                .orElse(Tree.EMPTY);
    }

    private Tree read(String path) {
        return transport.send(request(path));
    }

    private Request request(String path) {
        return new Request("discover", "API", path, path, Map.of(), null, warnings);
    }
}
