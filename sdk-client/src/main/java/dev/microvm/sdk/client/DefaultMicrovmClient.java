package dev.microvm.sdk.client;

import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.client.internal.cluster.DefaultClusters;
import dev.microvm.sdk.client.internal.host.DefaultHosts;
import dev.microvm.sdk.client.internal.provider.DefaultProvider;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.provider.Provider;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;

/** The client that {@link MicrovmClient.Builder} makes. */
final class DefaultMicrovmClient implements MicrovmClient {
    private final Api api;

    DefaultMicrovmClient(Api api) {
        this.api = api;
    }

    @Override
    public <T extends Resource> Resources<T> resources(ResourceType<T> type) {
        return api.resources(type);
    }

    @Override
    public Clusters clusters() {
        return DefaultClusters.of(api);
    }

    @Override
    public Hosts hosts() {
        return new DefaultHosts(api);
    }

    @Override
    public Provider provider() {
        return new DefaultProvider(api);
    }

    @Override
    public Discovery discovery() {
        return api.discovery();
    }

    @Override
    public String namespace() {
        return api.namespace();
    }

    @Override
    public void close() {
        api.close();
    }
}
