package dev.microvm.sdk.client.internal.rest;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.client.internal.watch.Informers;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.function.Consumer;

/**
 * Everything that one client's handles share.
 *
 * @param namespace the default namespace of the handles
 */
public record Api(
        Transport transport, Informers informers, String namespace, String fieldManager, Consumer<String> warnings)
        implements AutoCloseable {
    public <T extends Resource> Resources<T> resources(ResourceType<T> type) {
        return new RestResources<>(this, type, Scope.of(type, namespace), false, "", warnings);
    }

    /** Returns a copy whose requests fail after a deadline. */
    public Api endingAt(Deadline end) {
        return new Api(transport.endingAt(end), informers, namespace, fieldManager, warnings);
    }

    public Discovery discovery() {
        return new RestDiscovery(transport, warnings);
    }

    @Override
    public void close() {
        // A listener may be in a call, which must end before the listener is waited for.
        transport.close();
        informers.close();
    }
}
