package dev.microvm.sdk.testing;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.simulation.Simulation;

/**
 * A management cluster in memory: an API server with the CRDs and webhooks of Cluster API and the provider, any number
 * of flintlock hosts, and the simulated controllers between them. Any thread may use it.
 */
public final class FakeEnvironment implements AutoCloseable {
    private final FakeApiServer apiServer;
    private final FakeHosts hosts;
    private final MicrovmClient client;
    private final MicrovmClient controllersClient;
    private final Simulation simulation;

    private FakeEnvironment(Builder settings) {
        FakeApiServer.Builder server =
                FakeApiServer.builder().provider(settings.release).clusterApi(settings.clusterApi);
        if (settings.tls) {
            server.tls();
        }
        apiServer = server.start();
        hosts = FakeHosts.create(settings.hostProvider);
        client = MicrovmClient.builder().kubeconfigText(apiServer.kubeconfig()).build();
        controllersClient = MicrovmClient.builder()
                .kubeconfigText(apiServer.unobservedKubeconfig())
                .fieldManager("manager")
                .build();
        simulation = Simulation.builder(controllersClient, hosts)
                .release(settings.release)
                .clock(apiServer.clock())
                .start();
    }

    /** Starts an environment with Cluster API v1beta1, provider v0.10.1 and Firecracker hosts. The caller closes it. */
    public static FakeEnvironment start() {
        return builder().start();
    }

    /** Returns a builder whose defaults are those of {@link #start()}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a client of the API server, in the namespace {@code default}. The environment closes it. */
    public MicrovmClient client() {
        return client;
    }

    /** Returns the API server, for its kubeconfig, faults, clock and log. The controllers' requests bypass those two. */
    public FakeApiServer apiServer() {
        return apiServer;
    }

    /** Returns the hosts. Each endpoint that a cluster names is one of them, made on first use. */
    public FakeHosts hosts() {
        return hosts;
    }

    /** Returns the controllers, to hold and step them or to ask what errors they have met. */
    public Simulation simulation() {
        return simulation;
    }

    /**
     * Stops everything.
     *
     * @throws AssertionError if a host got a request that would have harmed a real one
     */
    @Override
    public void close() {
        try (hosts;
                apiServer;
                controllersClient;
                client) {
            simulation.close();
        }
    }

    /** Collects an environment's settings. It is not thread-safe. */
    public static final class Builder {
        private ClusterApiVersion clusterApi = ClusterApiVersion.V1BETA1;
        private ProviderRelease release = ProviderRelease.V0_10_1;
        private VmProvider hostProvider = VmProvider.FIRECRACKER;
        private boolean tls;

        private Builder() {}

        /** Sets the one version of Cluster API that is served. Nothing converts objects to another. */
        public Builder clusterApi(ClusterApiVersion version) {
            clusterApi = requireNonNull(version, "version");
            return this;
        }

        /** Sets the release of the provider, which decides the fields of its kinds. */
        public Builder release(ProviderRelease release) {
            this.release = requireNonNull(release, "release");
            return this;
        }

        /** Sets the hypervisor that hosts use for a machine that names none. */
        public Builder hostProvider(VmProvider provider) {
            hostProvider = requireNonNull(provider, "provider");
            return this;
        }

        /** Has the API server speak HTTPS and ask for a token. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** Starts an environment, which the caller closes. */
        public FakeEnvironment start() {
            return new FakeEnvironment(this);
        }
    }
}
