package dev.microvm.sdk.client.internal.rest;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.client.internal.watch.Informers;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import java.util.function.Consumer;

/**
 * Everything that one client's handles share.
 *
 * @param namespace where handles begin
 */
public record Api(
        Transport transport, Informers informers, String namespace, String fieldManager, Consumer<String> warnings)
        implements AutoCloseable {
    public <T extends Resource> Resources<T> resources(ResourceType<T> type) {
        return new RestResources<>(this, type, new Scope(type, namespace, "", ""), false, "", warnings);
    }

    public Discovery discovery() {
        return new RestDiscovery(transport, warnings);
    }

    @Override
    public void close() {
        informers.close();
        transport.close();
    }
}
