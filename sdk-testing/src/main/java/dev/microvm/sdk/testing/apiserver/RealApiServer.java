package dev.microvm.sdk.testing.apiserver;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.validation.Schemas;
import dev.microvm.sdk.testing.internal.process.ControlPlaneProcesses;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A real kube-apiserver with its etcd, run as child processes on loopback, to check that tests also pass against a real
 * server.
 *
 * <p>The programs come from the folder that {@code KUBEBUILDER_ASSETS} names. If kube-controller-manager is there too,
 * it collects garbage and empties namespaces. There are no webhooks, nodes or other controllers. Starting takes some
 * seconds. The processes end at {@link #close}, or when the JVM shuts down.
 */
public final class RealApiServer implements ApiServer {
    private static final String ASSETS = "KUBEBUILDER_ASSETS";

    private final ControlPlaneProcesses processes;
    private final String kubeconfig;
    private final List<Tree> crds;

    private RealApiServer(Path assets, List<Tree> crds) {
        processes = new ControlPlaneProcesses(assets);
        this.crds = crds;
        kubeconfig = Kubeconfigs.text("real", processes.url(), processes.authorityPem(), processes.token());
        try {
            reset();
        } catch (RuntimeException e) {
            processes.close();
            throw e;
        }
    }

    /** Tells whether {@code KUBEBUILDER_ASSETS} names a folder that has etcd and kube-apiserver. */
    public static boolean isAvailable() {
        return assetsFromEnvironment().filter(ControlPlaneProcesses::areIn).isPresent();
    }

    /**
     * Starts a server with no CRDs.
     *
     * @throws IllegalStateException if the programs are missing, or do not become ready
     */
    public static RealApiServer start() {
        return builder().start();
    }

    /** Returns a builder whose defaults are those of {@link #start}. */
    public static Builder builder() {
        return new Builder();
    }

    private static Optional<Path> assetsFromEnvironment() {
        return Optional.ofNullable(System.getenv(ASSETS))
                .filter(folder -> !folder.isBlank())
                .map(Path::of);
    }

    @Override
    public URI url() {
        return processes.url();
    }

    @Override
    public String kubeconfig() {
        return kubeconfig;
    }

    /**
     * Kills kube-apiserver and starts it again at the same address, with its data. Blocks until it is ready.
     *
     * @throws IllegalStateException if it does not become ready
     */
    public synchronized void restart() {
        processes.restartApiServer();
    }

    /**
     * Starts all the programs again with no data, which takes as long as the first start. Resource versions begin again
     * too, so a watch or a cache from before must be closed.
     */
    @Override
    public synchronized void reset() {
        processes.startAfresh();
        processes.install(crds);
        // The collector looks for new kinds only every 30 seconds, so it starts after the CRDs.
        processes.startControllers(kubeconfig);
    }

    @Override
    public void close() {
        processes.close();
    }

    @Override
    public String toString() {
        return "RealApiServer at " + url();
    }

    /** Collects a server's settings. It can start any number of servers. */
    public static final class Builder {
        private final CrdSet crds = new CrdSet();
        private @Nullable Path assets;

        private Builder() {}

        /** Installs the CRDs of this provider release, without its webhooks. */
        public Builder release(ProviderRelease release) {
            crds.provider(release);
            return this;
        }

        /** Installs Cluster API's CRDs in one version, without its webhooks. */
        public Builder clusterApi(ClusterApiVersion version) {
            crds.clusterApi(version);
            return this;
        }

        /** Installs the CustomResourceDefinitions among these objects, replacing any CRD of the same name. */
        public Builder addCrds(List<? extends Resource> objects) {
            Schemas.crdsIn(objects.stream().map(Resource.class::cast)).forEach(crds::add);
            return this;
        }

        /** Uses the programs in this folder, and ignores {@code KUBEBUILDER_ASSETS}. */
        public Builder assets(Path folder) {
            assets = requireNonNull(folder, "folder");
            return this;
        }

        /**
         * Starts a server, which serves its CRDs when this returns.
         *
         * @throws IllegalStateException if the programs are missing or do not become ready, or a CRD is refused
         */
        public RealApiServer start() {
            Path folder = Optional.ofNullable(assets)
                    .or(RealApiServer::assetsFromEnvironment)
                    .orElseThrow(() -> new IllegalStateException(
                            "Set " + ASSETS + " to a folder that holds etcd and kube-apiserver"));
            if (!ControlPlaneProcesses.areIn(folder)) {
                throw new IllegalStateException("The folder " + folder + " does not hold both etcd and kube-apiserver");
            }
            return new RealApiServer(folder, crds.all());
        }
    }
}
