package dev.microvm.sdk.examples.acceptance;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.provider.ProviderStatus;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.MicrovmException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the scenarios of one run share: a namespace, the hosts, and a cluster of one machine in each group. */
final class Testbed {
    static final String POOL = "general";

    private final Settings settings;
    private final MicrovmClient client;
    private final FlintlockFleet fleet;
    private final Function<ClusterHandle, Workload> workloads;
    private final PrintWriter out;
    private final List<ClusterHandle> created = new ArrayList<>();
    private final Instant start = Instant.now();

    /** Names are short, since Cloud Hypervisor cannot start a microVM whose namespace and name are long together. */
    private final String namespace = "accept-" + UUID.randomUUID().toString().substring(0, 6);

    private boolean createFailed;
    private @Nullable ClusterHandle cluster;
    private ClusterBlueprint blueprint;

    private Testbed(
            Settings settings,
            MicrovmClient client,
            FlintlockFleet fleet,
            Function<ClusterHandle, Workload> workloads,
            PrintWriter out) {
        this.settings = settings;
        this.client = client;
        this.fleet = fleet;
        this.workloads = workloads;
        this.out = out;
        this.blueprint = settings.blueprint();
    }

    /** Creates the run's namespace, unless the settings describe a cluster that could not be created. */
    static Testbed open(
            Settings settings,
            MicrovmClient client,
            FlintlockFleet fleet,
            Function<ClusterHandle, Workload> workloads,
            PrintWriter out) {
        Testbed testbed = new Testbed(settings, client, fleet, workloads, out);
        testbed.clusters().plan(settings.blueprint()).warnings().forEach(testbed::log);
        ProviderStatus provider = client.provider().status();
        testbed.log("Kubernetes " + client.discovery().serverVersion() + ", Cluster API "
                + provider.clusterApiVersions() + ", provider "
                + provider.release().map(Object::toString).orElse("unknown"));
        client.resources(ResourceTypes.NAMESPACE).create(Unstructured.of(ResourceTypes.NAMESPACE, testbed.namespace));
        testbed.log("Working in the namespace " + testbed.namespace + ", on the hosts too");
        return testbed;
    }

    Settings settings() {
        return settings;
    }

    MicrovmClient client() {
        return client;
    }

    Clusters clusters() {
        return client.clusters().inNamespace(namespace);
    }

    FlintlockFleet fleet() {
        return fleet;
    }

    String namespace() {
        return namespace;
    }

    PrintWriter out() {
        return out;
    }

    /** Returns the shared cluster, which is created if there is none. A scenario leaves it ready, at its first size. */
    ClusterHandle cluster() {
        if (cluster != null) {
            return cluster;
        }
        blueprint = newBlueprint();
        createFailed = true;
        ClusterHandle fresh = create(blueprint);
        awaitReady(fresh, 2, blueprint.kubernetesVersion());
        createFailed = false;
        return fresh;
    }

    /** Returns a cluster of one machine in each group, with a name and an endpoint that the run has not used. */
    ClusterBlueprint newBlueprint() {
        if (createFailed) {
            throw new Scenario.Skipped("It needs a cluster, and creating one has failed");
        }
        if (created.size() == settings.endpoints().size()) {
            throw new Scenario.Skipped("It needs a new cluster, and no endpoint is left");
        }
        return settings.blueprint()
                .withName("c" + (created.size() + 1))
                .withControlPlaneEndpoint(settings.endpoints().get(created.size()))
                .withWorkerPools(WorkerPool.of(POOL, 1));
    }

    /** Begins to create the shared cluster, which must not exist. */
    ClusterHandle create(ClusterBlueprint first) {
        created.add(clusters().named(first.name()));
        cluster = clusters().apply(first);
        return cluster;
    }

    /** Replaces the shared cluster with a ready one of one machine in each group, made from a changed blueprint. */
    ClusterHandle recreate(UnaryOperator<ClusterBlueprint> change) {
        if (cluster != null) {
            deleteCluster();
        }
        blueprint = change.apply(newBlueprint());
        ClusterHandle fresh = create(blueprint);
        awaitReady(fresh, 2, blueprint.kubernetesVersion());
        return fresh;
    }

    /** Returns the microVM behind a machine. */
    Microvm microvmOf(MachineDescription machine) {
        return fleet.client(machine.host().orElseThrow())
                .get(machine.microvmUid().orElseThrow());
    }

    /** Returns every cluster that the run began to create, whatever became of it. */
    List<ClusterHandle> createdClusters() {
        return List.copyOf(created);
    }

    /** Returns what the shared cluster was created from. */
    ClusterBlueprint blueprint() {
        return blueprint;
    }

    /** Starts to delete the shared cluster, whose state is unknown, so that the next scenario gets a new one. */
    void abandonCluster() {
        ClusterHandle old = cluster;
        cluster = null;
        try {
            if (old != null && !Thread.currentThread().isInterrupted()) {
                log("Giving up " + old.name() + ". Its diagnosis: " + old.diagnose());
                old.delete();
            }
        } catch (MicrovmException e) {
            log("The clean-up will try again: " + e.getMessage());
        }
    }

    /** Deletes the shared cluster, and shows that nothing of it is left. */
    void deleteCluster() {
        ClusterHandle old = cluster();
        old.delete();
        old.awaitDeleted(settings.timeout(), this::log);
        cluster = null;
        // The garbage collector takes the last objects a moment later.
        await(
                "the cluster's objects and microVMs to go",
                () -> new CleanUp(this).leftOf(old.name() + "-"),
                List::isEmpty);
    }

    /** Waits until the diagnosis has one of these causes, and returns all that it then has. */
    List<CauseCode> awaitCause(ClusterHandle handle, Set<CauseCode> codes) {
        Diagnosis diagnosis = await(
                "a diagnosis of " + codes,
                handle::diagnose,
                found -> found.causes().stream().map(Cause::code).anyMatch(codes::contains));
        log(diagnosis.toString());
        return diagnosis.causes().stream().map(Cause::code).toList();
    }

    /** Waits as a user would, and then checks the machines against the cluster's Nodes. */
    void awaitReady(ClusterHandle handle, int machines, String version) {
        handle.awaitReady(settings.timeout(), this::log);
        SortedSet<String> expected = handle.describe().machines().stream()
                .map(machine -> Workload.line(machine.nodeName().orElse("no Node"), version, true))
                .collect(Collectors.toCollection(TreeSet::new));
        Scenario.expect("the number of machines", machines, expected.size());
        // Retry while the endpoint moves to another machine, but require the first answer to be correct.
        SortedSet<String> nodes = await("the Nodes to be listed", workload(handle)::nodes, answer -> true);
        Scenario.expect("the Nodes", expected, nodes);
        log("Nodes: " + String.join(", ", nodes));
    }

    Workload workload(ClusterHandle handle) {
        return workloads.apply(handle);
    }

    /** Returns the objects of one of Cluster API's core kinds, in the version that the server prefers. */
    Resources<Unstructured> objects(String kind) {
        String group = "cluster.x-k8s.io";
        ResourceType<Unstructured> type = client.discovery()
                .findType(group + "/" + client.discovery().versions(group).get(0), kind)
                .orElseThrow();
        return client.resources(type).inNamespace(namespace);
    }

    /** Polls once a second until the answer is the wanted one. It is for conditions that the SDK has no wait for. */
    <T> T await(String what, Supplier<T> question, Predicate<T> wanted) {
        Instant deadline = Instant.now().plus(settings.timeout());
        while (true) {
            Object last;
            try {
                T answer = question.get();
                if (wanted.test(answer)) {
                    return answer;
                }
                last = answer;
            } catch (MicrovmException e) {
                last = e.getMessage();
            }
            if (Instant.now().isAfter(deadline)) {
                throw new Scenario.Failed("Timed out waiting for " + what + "; last seen: " + last);
            }
            try {
                TimeUnit.SECONDS.sleep(1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Scenario.Failed("Interrupted while waiting for " + what);
            }
        }
    }

    void log(ClusterStatus status) {
        log(status.toString());
    }

    void log(String line) {
        Duration time = Duration.between(start, Instant.now());
        out.printf("%3d:%02d %s%n", time.toMinutes(), time.toSecondsPart(), line);
    }
}
