package dev.microvm.sdk.testing.simulation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.internal.capi.Controllers;
import dev.microvm.sdk.testing.internal.capi.Hosts;
import dev.microvm.sdk.testing.internal.capi.Trouble;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Gateway;
import dev.microvm.sdk.testing.internal.controller.Gateways;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The controllers of Cluster API and of the microVM provider, simulated. They take a Cluster to running machines, each
 * a microVM on a fake host, roll out changes, and delete the machines again.
 *
 * <p>The simulation is only a client of the API server, so it runs against a real one too. It works as fast as it can
 * on a thread of its own, unless it is held. A mistake that hangs a real cluster hangs this one, and {@link #errors()}
 * says why. Any thread may call any method.
 *
 * <p>It writes the conditions and reasons of Cluster API 1.10 on v1beta1, and those of 1.14 on v1beta2. A cluster's
 * kubeconfig leads to a fake API server of its own, with its Nodes and add-ons. The Nodes are Ready once a ClusterResourceSet or a kubeadm command brings a well-known CNI, or
 * after {@link #installCni}. The methods that return a {@link SimulatedFault} make something go wrong inside a cluster.
 * Timeouts, such as those of a MachineHealthCheck, run on the {@linkplain Builder#clock clock}. {@code minReadySeconds}
 * counts as 0, and a ClusterClass topology is not expanded.
 */
public final class Simulation implements AutoCloseable {
    private final Controllers controllers;

    /**
     * Cleared on close, because the hosts never remove their listener and would otherwise keep the controllers alive.
     */
    private final AtomicReference<@Nullable Controllers> listening;

    private Simulation(Builder settings) {
        Gateway server = Gateways.of(settings.client);
        Api api = new Api(server, servedLayout(server), settings.clock);
        controllers = new Controllers(
                api, new Hosts(settings.hosts, api.store()), settings.release, settings.workloadClusters);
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

    /** Pauses the controllers until {@link #resume()}. When this returns, no reconcile is running. */
    public void hold() {
        controllers.engine().setHeld(true);
    }

    /** Lets the controllers run by themselves again. */
    public void resume() {
        controllers.engine().setHeld(false);
    }

    /**
     * Reconciles each object once, starting from the server's current state. It is meant for a held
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
     * Returns why objects are stuck at this moment. An error disappears once its object is reconciled successfully, so
     * transient errors may appear while a cluster is being applied. Call {@link #awaitIdle} first for a stable answer.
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

    /**
     * Acts as if a cluster's own API server had stopped answering. The Cluster and its control plane say so at once.
     * As on a real cluster, the Machines keep their last conditions until five minutes have passed on the clock.
     *
     * @throws NotFoundException if there is no such Cluster
     */
    public SimulatedFault stopApiServer(String namespace, String cluster) {
        return cause(get(Kind.CLUSTER, namespace, cluster), new Trouble(Trouble.Sort.API_SERVER_STOPPED));
    }

    /**
     * Acts as if a cluster refused the first object of an add-on, so that its ClusterResourceSet reports a failure. A
     * CNI that has been applied keeps working.
     *
     * @param addon the add-on's name in the blueprint, or the name of the ConfigMap or Secret that holds it
     * @param error what the cluster answers, such as {@code namespaces "shop" not found}
     * @throws NotFoundException if there is no such Cluster or add-on
     */
    public SimulatedFault rejectAddon(String namespace, String cluster, String addon, String error) {
        CapiObject target = get(Kind.CLUSTER, namespace, cluster);
        String source = Stream.of(cluster + "-addon-" + requireText(addon, "addon"), addon)
                .filter(name -> Stream.of(Kind.CONFIG_MAP, Kind.SECRET)
                        .anyMatch(
                                kind -> controllers.find(kind, namespace, name).isPresent()))
                .findFirst()
                .orElseThrow(() -> notFound("add-on " + addon + " of Cluster " + namespace + "/" + cluster));
        return cause(target, new Trouble(Trouble.Sort.ADDON_REJECTED, source, requireText(error, "error")));
    }

    /**
     * Acts as if every worker of a cluster ran a Pod that a PodDisruptionBudget keeps from being evicted. A deleted
     * worker then stays until its drain times out or is skipped. The deletion of a whole cluster drains nothing.
     *
     * @param pod the Pod as messages name it, such as {@code shop/db-0}
     * @param budget the name of the budget
     * @throws NotFoundException if there is no such Cluster
     */
    public SimulatedFault blockDrains(String namespace, String cluster, String pod, String budget) {
        return cause(
                get(Kind.CLUSTER, namespace, cluster),
                new Trouble(Trouble.Sort.DRAINS_BLOCKED, requireText(pod, "pod"), requireText(budget, "budget")));
    }

    /**
     * Keeps the machines of a cluster that have no Node yet from getting one. Their microVMs run, and they stay
     * {@code Provisioned}.
     *
     * @throws NotFoundException if there is no such Cluster
     */
    public SimulatedFault blockJoins(String namespace, String cluster) {
        return cause(get(Kind.CLUSTER, namespace, cluster), new Trouble(Trouble.Sort.JOINS_BLOCKED));
    }

    /**
     * Acts as if a cluster had a control-plane Node without a Machine, such as one that an upgrade left behind.
     * Cluster API takes no notice of such a Node among the workers.
     *
     * @throws NotFoundException if there is no such Cluster
     */
    public SimulatedFault addNodeWithoutMachine(String namespace, String cluster, String node) {
        return cause(
                get(Kind.CLUSTER, namespace, cluster),
                new Trouble(Trouble.Sort.NODE_WITHOUT_MACHINE, requireText(node, "node"), ""));
    }

    /**
     * Acts as if someone had deleted a Machine's Node. The Machine stays {@code Running} and keeps the Node's name.
     *
     * @throws NotFoundException if there is no such Machine, or it has never had a Node
     */
    public SimulatedFault deleteNode(String namespace, String machine) {
        return cause(withNode(namespace, machine), new Trouble(Trouble.Sort.NODE_DELETED));
    }

    /**
     * Acts as if the container runtime on a Machine had stopped, so that its Node is not Ready.
     *
     * @throws NotFoundException if there is no such Machine, or it has never had a Node
     */
    public SimulatedFault makeNodeNotReady(String namespace, String machine) {
        return cause(withNode(namespace, machine), new Trouble(Trouble.Sort.NODE_NOT_READY));
    }

    /** Stops the controllers and the workload clusters' servers, and leaves objects and microVMs as they are. */
    @Override
    public void close() {
        listening.set(null);
        controllers.close();
    }

    private SimulatedFault cause(CapiObject target, Trouble trouble) {
        return new SimulatedFault(controllers.cause(target, trouble));
    }

    private CapiObject get(Kind kind, String namespace, String name) {
        return controllers
                .find(kind, requireText(namespace, "namespace"), requireText(name, "name"))
                .orElseThrow(() -> notFound(kind.kind() + " " + namespace + "/" + name));
    }

    private CapiObject withNode(String namespace, String name) {
        CapiObject machine = get(Kind.MACHINE, namespace, name);
        if (machine.nodeName().isEmpty()) {
            throw notFound("Node of " + machine);
        }
        return machine;
    }

    private static NotFoundException notFound(String what) {
        return new NotFoundException("Cannot simulate the fault: there is no " + what);
    }

    private static String requireText(String value, String name) {
        if (requireNonNull(value, name).isBlank()) {
            throw new IllegalArgumentException("The " + name + " must not be blank");
        }
        return value;
    }

    private static Layout servedLayout(Gateway server) {
        return Layout.served(server::versions)
                .orElseThrow(() -> new NotFoundException(
                        "Cannot start the simulation: the server lacks the CRDs of Cluster API v1beta1 or v1beta2"));
    }

    /** Collects the settings of a simulation. It is not thread-safe. */
    public static final class Builder {
        private final MicrovmClient client;
        private final FakeHosts hosts;
        private ProviderRelease release = ProviderRelease.V0_10_1;
        private InstantSource clock = InstantSource.system();
        private boolean workloadClusters = true;

        private Builder(MicrovmClient client, FakeHosts hosts) {
            this.client = requireNonNull(client, "client");
            this.hosts = requireNonNull(hosts, "hosts");
        }

        /** Sets the provider release to act as, v0.10.1 by default. It should be the one whose CRDs the server has. */
        public Builder release(ProviderRelease release) {
            this.release = requireNonNull(release, "release");
            return this;
        }

        /** Sets the clock for the timestamps of conditions and for timeouts. */
        public Builder clock(InstantSource clock) {
            this.clock = requireNonNull(clock, "clock");
            return this;
        }

        /**
         * Starts no API servers for workload clusters. A cluster's kubeconfig then points to its control-plane
         * endpoint, where nothing answers.
         */
        public Builder withoutWorkloadClusters() {
            workloadClusters = false;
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
