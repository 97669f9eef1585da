package dev.microvm.sdk.testing;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.testing.apiserver.ApiServer;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.RealApiServer;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.internal.controller.Gateways;
import dev.microvm.sdk.testing.simulation.Simulation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A management cluster in memory: an API server with the CRDs and webhooks of Cluster API and the provider, any number
 * of flintlock hosts, and the simulated controllers between them. Any thread may use it.
 */
public final class FakeEnvironment implements AutoCloseable {
    private static final Map<List<?>, FakeEnvironment> SHARED = new ConcurrentHashMap<>();

    private final ApiServer server;
    private final ProviderRelease release;
    private final boolean hasProvider;
    private final boolean hasWorkloadClusters;
    private final FakeHosts hosts;
    private final MicrovmClient client;
    private final MicrovmClient controllersClient;
    private volatile Simulation simulation;

    private FakeEnvironment(Builder settings, ApiServer server) {
        this.server = server;
        release = settings.release;
        hasProvider = settings.hasProvider;
        hasWorkloadClusters = settings.hasWorkloadClusters;
        hosts = FakeHosts.create(settings.hostProvider);
        client = MicrovmClient.builder().kubeconfigText(server.kubeconfig()).build();
        controllersClient = MicrovmClient.builder()
                .kubeconfigText(
                        server instanceof FakeApiServer fake ? fake.unobservedKubeconfig() : server.kubeconfig())
                .fieldManager("manager")
                .build();
        Gateways.bypass(controllersClient, server);
        simulation = startSimulation();
    }

    private Simulation startSimulation() {
        if (hasProvider) {
            ProviderObjects.install(Gateways.of(controllersClient), release);
        }
        Simulation.Builder settings =
                Simulation.builder(controllersClient, hosts).release(release);
        if (!hasWorkloadClusters) {
            settings.withoutWorkloadClusters();
        }
        return (server instanceof FakeApiServer fake ? settings.clock(fake.clock()) : settings).start();
    }

    /** Starts an environment with Cluster API v1beta1, provider v0.10.1 and Firecracker hosts. The caller closes it. */
    public static FakeEnvironment start() {
        return builder().start();
    }

    /** Returns {@link Builder#shared()} with the settings of {@link #start()}. */
    public static FakeEnvironment shared() {
        return builder().shared();
    }

    /** Returns a builder whose defaults are those of {@link #start()}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a client of the API server, in the namespace {@code default}. The environment closes it. */
    public MicrovmClient client() {
        return client;
    }

    /** Returns the text of a kubeconfig for the API server, whether it is fake or real. */
    public String kubeconfig() {
        return server.kubeconfig();
    }

    /** Returns the text of a kubeconfig that {@linkplain ApiServer#kubeconfigAs impersonates a user}, to test a Role. */
    public String kubeconfigAs(String user, String... groups) {
        return server.kubeconfigAs(user, groups);
    }

    /**
     * Returns the fake API server, for its faults, clock and log. Requests from the simulated controllers bypass the
     * faults and are not logged.
     *
     * @throws IllegalStateException if the environment has a real API server; a {@link MicrovmTest} is then skipped
     */
    public FakeApiServer apiServer() {
        if (server instanceof FakeApiServer fake) {
            return fake;
        }
        throw new NeedsFakeException();
    }

    /** Returns the fake hosts. A host is created on first use for each endpoint that a cluster names. */
    public FakeHosts hosts() {
        return hosts;
    }

    /** Returns the simulated controllers, so that a test can pause them, step them or read their errors. */
    public Simulation simulation() {
        return simulation;
    }

    /**
     * Restores the initial state: no objects, microVMs, faults or added rules. The {@link #client}, the address
     * and {@link #hosts} stay usable, but each host and the {@link #simulation} are new, so ask for them again.
     *
     * @throws AssertionError if a host got a request that would have harmed a real one; the reset still happens
     */
    public synchronized void reset() {
        simulation.close();
        server.reset();
        try {
            hosts.reset();
        } finally {
            simulation = startSimulation();
        }
    }

    /**
     * Stops everything, unless this is a {@link #shared()} environment.
     *
     * @throws AssertionError if a host got a request that would have harmed a real one
     */
    @Override
    public synchronized void close() {
        if (SHARED.containsValue(this)) {
            return;
        }
        Gateways.withdraw(controllersClient);
        try (hosts;
                server;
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
        private boolean real;
        private boolean hasProvider = true;
        private boolean hasWorkloadClusters = true;
        private boolean rbac = true;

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

        /** Makes the API server use HTTPS and require a token. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** Leaves out the provider's Deployment and Pod, so that it shows as not running until a test installs it. */
        public Builder withoutProvider() {
            hasProvider = false;
            return this;
        }

        /**
         * Starts no API servers for workload clusters. A cluster's kubeconfig then points to its control-plane
         * endpoint, where nothing answers.
         */
        public Builder withoutWorkloadClusters() {
            hasWorkloadClusters = false;
            return this;
        }

        /** Turns off authorization in the fake API server. A real API server still enforces RBAC. */
        public Builder withoutAuthorization() {
            rbac = false;
            return this;
        }

        /** Runs on a {@link RealApiServer}, which has no webhooks. The hosts and the controllers stay simulated. */
        public Builder realApiServer() {
            real = true;
            return this;
        }

        /** Starts an environment, which the caller closes. */
        public FakeEnvironment start() {
            ApiServer server = startServer();
            try {
                return new FakeEnvironment(this, server);
            } catch (RuntimeException e) {
                server.close();
                throw e;
            }
        }

        /**
         * Returns the JVM's one environment with these settings, and starts it on first use. It lasts until the JVM exits, and
         * closing it does nothing. That suits a Spring context, which outlives a test class.
         */
        public FakeEnvironment shared() {
            return SHARED.computeIfAbsent(
                    List.of(clusterApi, release, hostProvider, tls, real, hasProvider, hasWorkloadClusters, rbac),
                    settings -> start());
        }

        private ApiServer startServer() {
            if (real) {
                return RealApiServer.builder()
                        .release(release)
                        .clusterApi(clusterApi)
                        .start();
            }
            FakeApiServer.Builder fake =
                    FakeApiServer.builder().release(release).clusterApi(clusterApi);
            if (!rbac) {
                fake.withoutAuthorization();
            }
            return (tls ? fake.tls() : fake).start();
        }
    }
}
