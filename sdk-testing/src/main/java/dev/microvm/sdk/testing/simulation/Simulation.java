package dev.microvm.sdk.testing.simulation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.time.Deadline;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.internal.capi.Controllers;
import dev.microvm.sdk.testing.internal.capi.Hosts;
import dev.microvm.sdk.testing.internal.controller.Api;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The controllers of Cluster API and of the microVM provider, simulated. They take a Cluster to running machines, each
 * a microVM on a fake host, roll them over, and remove them again.
 *
 * <p>The simulation is only a client of the API server, so it runs against a real one too. It works as fast as it can
 * on a thread of its own, unless it is held. A mistake that hangs a real cluster hangs this one, and {@link #errors()}
 * says why. Any thread may call any method.
 *
 * <p>Nodes exist only in the status of Machines. They are Ready once a ClusterResourceSet or a kubeadm command brings
 * a well-known CNI, or after {@link #installCni}. Nothing is drained, no MachineHealthCheck replaces a machine,
 * {@code minReadySeconds} counts as 0, and a ClusterClass topology is not expanded.
 */
public final class Simulation implements AutoCloseable {
    private final Controllers controllers;

    /** The hosts keep their listener for ever, so it must let go of a closed simulation. */
    private final AtomicReference<@Nullable Controllers> listening;

    private Simulation(Builder settings) {
        Api api = new Api(settings.client, servedLayout(settings.client), settings.clock);
        controllers = new Controllers(api, new Hosts(settings.hosts, api.store()), settings.release);
        controllers.engine().start();
        AtomicReference<@Nullable Controllers> target = new AtomicReference<>(controllers);
        settings.hosts.onChange((host, vm) -> {
            Controllers current = target.get();
            if (current != null) {
                current.microvmChanged(vm.spec().namespace(), vm.spec().id());
            }
        });
        listening = target;
    }

    /**
     * Returns a builder of a simulation that works through this client and on these hosts. It closes neither.
     *
     * <p>The simulation acts on every cluster that the client can see, so never give it a server with real ones.
     */
    public static Builder builder(MicrovmClient client, FakeHosts hosts) {
        return new Builder(client, hosts);
    }

    /** Stops the controllers until {@link #resume()}. When this returns, none of them is at work. */
    public void hold() {
        controllers.engine().setHeld(true);
    }

    /** Lets the controllers run by themselves again. */
    public void resume() {
        controllers.engine().setHeld(false);
    }

    /**
     * Gives each object one pass of its controller, starting from what the server holds now. It is meant for a held
     * simulation, in which the same steps always give the same states.
     *
     * @return whether anything changed
     */
    public boolean step() {
        return controllers.engine().step();
    }

    /**
     * Runs the controllers, held or not, until they have nothing left to do about what has been written so far. Each
     * cluster is then either finished or stuck, so a test can assert that something does not happen without waiting.
     * It does not wait for the API server to remove a deleted namespace.
     *
     * @throws WaitTimeoutException if they are still changing things when the time is up
     */
    public void awaitIdle(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        if (!controllers.engine().settle(deadline)) {
            throw new WaitTimeoutException(deadline.timedOut("waiting for the simulation to be idle"));
        }
    }

    /**
     * Returns why objects are stuck at this moment. An error goes once a later pass over its object succeeds, so one
     * may show for an instant while a cluster is being applied: call {@link #awaitIdle} first for a lasting answer.
     */
    public List<SimulationError> errors() {
        return controllers.failures().entrySet().stream()
                .map(failure -> SimulationError.builder()
                        .kind(failure.getKey().kind().kind())
                        .namespace(failure.getKey().namespace())
                        .name(failure.getKey().name())
                        .message(failure.getValue())
                        .build())
                .toList();
    }

    /**
     * Acts as if a CNI had been installed in a cluster by other means, such as Helm, so that its Nodes become Ready.
     *
     * @throws NotFoundException if there is no such Cluster
     */
    public void installCni(String namespace, String cluster) {
        if (!controllers.installCni(namespace, cluster)) {
            throw new NotFoundException("Cannot install a CNI: there is no Cluster " + namespace + "/" + cluster);
        }
    }

    /** Stops the controllers, and leaves objects and microVMs as they are. */
    @Override
    public void close() {
        listening.set(null);
        controllers.engine().close();
    }

    private static Layout servedLayout(MicrovmClient client) {
        return Layout.served(client.discovery()::versions)
                .orElseThrow(() -> new NotFoundException(
                        "Cannot start the simulation: the server lacks the CRDs of Cluster API v1beta1 or v1beta2"));
    }

    /** Collects the settings of a simulation. It is not thread-safe. */
    public static final class Builder {
        private final MicrovmClient client;
        private final FakeHosts hosts;
        private ProviderRelease release = ProviderRelease.V0_10_1;
        private InstantSource clock = InstantSource.system();

        private Builder(MicrovmClient client, FakeHosts hosts) {
            this.client = requireNonNull(client, "client");
            this.hosts = requireNonNull(hosts, "hosts");
        }

        /** Sets the provider release to act as, v0.10.1 by default. It should be the one whose CRDs the server has. */
        public Builder release(ProviderRelease release) {
            this.release = requireNonNull(release, "release");
            return this;
        }

        /** Sets the clock that conditions are stamped by. */
        public Builder clock(InstantSource clock) {
            this.clock = requireNonNull(clock, "clock");
            return this;
        }

        /**
         * Starts the controllers, on the newest version of Cluster API that the server has. The caller closes them.
         *
         * @throws NotFoundException if the server lacks a CRD of Cluster API or of the provider
         */
        public Simulation start() {
            return new Simulation(this);
        }
    }
}
