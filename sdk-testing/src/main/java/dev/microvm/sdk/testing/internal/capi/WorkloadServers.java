package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.workload.WorkloadServer;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives each simulated cluster an API server that shows its Nodes and add-ons. Only the engine's thread uses it, until that has ended. */
final class WorkloadServers {
    /** A cluster's server, and the name of the Node of each of its Machines, by uid, and of each Node without one. */
    private record Served(WorkloadServer server, Map<String, String> nodes, Set<String> strays) {}

    private final Map<Key, Served> byCluster = new HashMap<>();
    private final boolean enabled;
    private final InstantSource clock;

    WorkloadServers(boolean enabled, InstantSource clock) {
        this.enabled = enabled;
        this.clock = clock;
    }

    /** Returns a cluster's server, and starts it if need be, unless no cluster is to have one. */
    Optional<WorkloadServer> start(CapiObject cluster) {
        return !enabled
                ? Optional.empty()
                : Optional.of(byCluster
                        .computeIfAbsent(
                                Key.of(cluster),
                                key -> new Served(
                                        new WorkloadServer(ClusterSecrets::serverCertificate, clock),
                                        new HashMap<>(),
                                        new HashSet<>()))
                        .server());
    }

    void showReachable(CapiObject cluster, boolean reachable) {
        of(cluster).ifPresent(served -> served.server().setUp(reachable));
    }

    void showNode(CapiObject machine, Guest guest, NodeState state) {
        if (!state.exists()) {
            removeNode(machine);
        } else if (!guest.nodeName().isEmpty()) {
            of(machine).ifPresent(served -> {
                served.nodes().put(machine.uid(), guest.nodeName());
                served.server().putNode(guest.nodeName(), () -> Nodes.of(machine, guest, state));
            });
        }
    }

    void removeNode(CapiObject machine) {
        of(machine)
                .ifPresent(served -> Optional.ofNullable(served.nodes().remove(machine.uid()))
                        .ifPresent(served.server()::removeNode));
    }

    void showNodesWithoutMachine(CapiObject cluster, List<String> names) {
        of(cluster).ifPresent(served -> {
            served.strays().stream().filter(name -> !names.contains(name)).forEach(served.server()::removeNode);
            served.strays().retainAll(names);
            names.stream()
                    .filter(served.strays()::add)
                    .forEach(name -> served.server().putNode(name, () -> Nodes.withoutMachine(name)));
        });
    }

    void showAddon(CapiObject cluster, CapiObject source, List<String> manifests, boolean once) {
        of(cluster).ifPresent(served -> served.server().putAddon(source.toString(), manifests, once));
    }

    void forget(CapiObject deleted) {
        if (deleted.is(Kind.MACHINE)) {
            removeNode(deleted);
        }
        Optional.ofNullable(byCluster.remove(Key.of(deleted)))
                .ifPresent(served -> served.server().close());
    }

    void close() {
        byCluster.values().forEach(served -> served.server().close());
        byCluster.clear();
    }

    private Optional<Served> of(CapiObject member) {
        return Optional.ofNullable(byCluster.get(Key.clusterOf(member)));
    }
}
