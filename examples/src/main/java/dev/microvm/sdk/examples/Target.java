package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.simulation.Simulation;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The management cluster that a program works on: the fakes, or a server with or without simulated controllers. */
final class Target implements AutoCloseable {
    static final String USING_FAKES = "Using the in-memory fakes: no real cluster or host is touched.";

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final MicrovmClient client;
    private final Optional<FakeHosts> hosts;
    private final Optional<Simulation> simulation;

    /** The {@code --kubeconfig F [--simulate]} arguments, as a picocli group. */
    static final class Server {
        @Option(
                names = "--kubeconfig",
                required = true,
                paramLabel = "F",
                description = "Work on this API server, not on the fakes.")
        private @Nullable Path kubeconfig;

        @Option(
                names = "--simulate",
                description =
                        "Run simulated controllers and fake hosts against that server. It must have no real ones.")
        private boolean simulate;
    }

    private Target(MicrovmClient client, Optional<FakeHosts> hosts, Optional<Simulation> simulation) {
        this.client = client;
        this.hosts = hosts;
        this.simulation = simulation;
    }

    /** Connects to the server or, if there is none, starts fakes that serve this version of Cluster API. */
    static Target open(@Nullable Server server, ClusterApiVersion version, PrintWriter out) {
        if (server == null) {
            out.println(USING_FAKES);
            FakeEnvironment fake = FakeEnvironment.builder().clusterApi(version).start();
            return new Target(fake.client(), Optional.of(fake.hosts()), Optional.of(fake.simulation()))
                    .closing(fake::close);
        }
        MicrovmClient client = MicrovmClient.fromKubeconfig(requireNonNull(server.kubeconfig));
        if (!server.simulate) {
            return new Target(client, Optional.empty(), Optional.empty()).closing(client::close);
        }
        out.println("Using simulated controllers and fake hosts against that server: no real host is touched.");
        FakeHosts hosts = FakeHosts.create();
        Simulation simulation = Simulation.builder(client, hosts).start();
        return new Target(client, Optional.of(hosts), Optional.of(simulation))
                .closing(client::close)
                .closing(hosts::close)
                .closing(simulation::close);
    }

    MicrovmClient client() {
        return client;
    }

    /** Returns the fake hosts, unless the hosts are real. */
    Optional<FakeHosts> hosts() {
        return hosts;
    }

    /** Returns the simulated controllers, unless the controllers are real. */
    Optional<Simulation> simulation() {
        return simulation;
    }

    private Target closing(Runnable closer) {
        closers.push(closer);
        return this;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
