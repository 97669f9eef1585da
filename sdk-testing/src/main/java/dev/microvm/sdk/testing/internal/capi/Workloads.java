package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.ObjectCache;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What goes on inside the simulated clusters, which the controllers would learn from each cluster's own API. */
final class Workloads {
    private final Api api;
    private final ObjectCache store;
    private final Hosts hosts;
    private final ProviderRelease release;
    private final Wakeups wakeups;
    private final WorkloadServers servers;

    /** The guests by provider id. A guest boots once, so that later edits of its objects change nothing. */
    private final Map<String, Guest> booted = new HashMap<>();

    private final Set<Key> reachable = new HashSet<>();
    private final Map<Key, Instant> lostAt = new HashMap<>();
    private final Set<Key> withCni = new HashSet<>();
    private final Troubles troubles = new Troubles();
    private List<FakeFlintlock> hostsDown = List.of();

    Workloads(Api api, Hosts hosts, ProviderRelease release, Wakeups wakeups, WorkloadServers servers) {
        this.servers = servers;
        this.api = api;
        this.store = api.store();
        this.hosts = hosts;
        this.release = release;
        this.wakeups = wakeups;
    }

    WorkloadServers servers() {
        return servers;
    }

    Troubles troubles() {
        return troubles;
    }

    /** Notes which hosts are down. If that has changed, every object gets a pass. */
    void lookAtHosts() {
        List<FakeFlintlock> down = hosts.down();
        if (!down.equals(hostsDown)) {
            hostsDown = down;
            wakeups.everythingChanged();
        }
    }

    Guest guestOf(CapiObject machine, CapiObject cluster) {
        CapiObject microvm = store.find(Kind.MICROVM_MACHINE, machine, machine.infrastructureName())
                .filter(found -> found.isTrue(ProviderField.READY))
                .orElse(null);
        if (microvm == null) {
            return Guest.NOT_BOOTED;
        }
        String uid = ProviderId.parse(microvm.providerId()).map(ProviderId::uid).orElse("");
        Optional<FakeFlintlock> host = hosts.find(HostChoice.current(microvm));
        if (host.filter(hostsDown::contains).isPresent()) {
            return Guest.NOT_BOOTED;
        }
        if (host.filter(found -> found.hasWorkingGuest(uid)).isEmpty()) {
            return booted.containsKey(microvm.providerId())
                    ? Guest.NOT_BOOTED
                    : Guest.broken(
                            "the host reports the microVM as created, but its guest does not boot or gets no cloud-init");
        }
        return booted.computeIfAbsent(microvm.providerId(), unused -> boot(machine, microvm, cluster));
    }

    /** Returns the state of a Machine's Node, and publishes the Node in the cluster's API, which must be reachable. */
    NodeState showNode(CapiObject machine, Guest guest, CapiObject cluster) {
        NodeState state = nodeOf(machine, guest, cluster);
        // A guest that has stopped leaves its Node as it registered it.
        Guest registered = guest.runs() ? guest : booted.getOrDefault(machine.providerId(), guest);
        servers.showNode(machine, registered, state);
        return state;
    }

    private NodeState nodeOf(CapiObject machine, Guest guest, CapiObject cluster) {
        if (troubles.has(machine, Trouble.Sort.NODE_DELETED)) {
            return NodeState.DELETED;
        }
        boolean joined = !machine.nodeName().isEmpty();
        if (!guest.runs() || guest.problem().isPresent()) {
            return joined ? NodeState.UNREACHABLE : NodeState.NOT_JOINED;
        }
        if (!joined && troubles.has(cluster, Trouble.Sort.JOINS_BLOCKED)) {
            return NodeState.NOT_JOINED;
        }
        if (guest.network() == Guest.Network.INSTALLS_CNI) {
            installCni(Key.of(cluster));
        }
        if (troubles.has(machine, Trouble.Sort.NODE_NOT_READY)) {
            return NodeState.RUNTIME_DOWN;
        }
        boolean works = hasCni(cluster) && guest.network() != Guest.Network.LACKS_MODULES && !rangesCollide(cluster);
        return works ? NodeState.READY : NodeState.NO_NETWORK;
    }

    /** Tells whether a cluster's API answers. If that has changed, every object of the cluster gets a pass. */
    boolean isReachable(CapiObject cluster) {
        Key key = Key.of(cluster);
        boolean now = !troubles.has(cluster, Trouble.Sort.API_SERVER_STOPPED) && isServed(cluster);
        servers.showReachable(cluster, now);
        if (now ? reachable.add(key) : reachable.remove(key)) {
            lostAt.remove(key);

            wakeups.clusterChanged(cluster);
        }
        return now;
    }

    WorkloadConnection connectionTo(CapiObject cluster) {
        if (isReachable(cluster)) {
            return WorkloadConnection.UP;
        }
        boolean initialized = cluster.holds("ControlPlaneInitialized")
                || controlPlaneOf(cluster)
                        .filter(found -> found.isTrue(StatusField.INITIALIZED))
                        .isPresent();
        return initialized
                ? new WorkloadConnection(
                        false, Optional.of(lostAt.computeIfAbsent(Key.of(cluster), unused -> api.now())))
                : WorkloadConnection.NOT_YET;
    }

    List<CapiObject> controlPlaneMachines(CapiObject cluster) {
        return controlPlaneOf(cluster)
                .map(controlPlane -> store.ownedBy(Kind.MACHINE, controlPlane))
                .orElse(List.of());
    }

    /** Tells whether a machine answers at the endpoint, and most of etcd's members run. */
    private boolean isServed(CapiObject cluster) {
        boolean answers = false;
        int members = 0;
        int stopped = 0;
        for (CapiObject machine : controlPlaneMachines(cluster)) {
            Guest guest = guestOf(machine, cluster);
            boolean joined = !machine.nodeName().isEmpty();
            // A real guest takes minutes to boot, so one that is deleted before its Machine knows of it never answers.
            boolean first = guest.initializes()
                    && !machine.providerId().isEmpty()
                    && !machine.isDeleting()
                    && !troubles.has(cluster, Trouble.Sort.JOINS_BLOCKED);
            answers |= guest.runs() && guest.servesEndpoint() && (first || joined);
            if (joined && !machine.isDeleting()) {
                members++;
                stopped += guest.runs() ? 0 : 1;
            }
        }
        return answers && (stopped == 0 || 2 * stopped < members);
    }

    boolean hasCni(CapiObject cluster) {
        return withCni.contains(Key.of(cluster));
    }

    /** Gives a cluster a CNI, and tells whether there is such a cluster. */
    boolean installCni(Key key) {
        Optional<CapiObject> cluster = store.find(key);
        if (cluster.isPresent() && withCni.add(key)) {
            wakeups.clusterChanged(cluster.get());
        }
        return cluster.isPresent();
    }

    void forget(CapiObject deleted) {
        if (deleted.is(Kind.MICROVM_MACHINE)) {
            booted.remove(deleted.providerId());
        }
        reachable.remove(Key.of(deleted));
        lostAt.remove(Key.of(deleted));
        withCni.remove(Key.of(deleted));
        troubles.forget(deleted);
        servers.forget(deleted);
    }

    private Guest boot(CapiObject machine, CapiObject microvm, CapiObject cluster) {
        NodeMachine hardware = NodeMachine.of(microvm.tree());
        boolean hasOutsideBalancer = controlPlaneOf(cluster)
                .filter(found -> found.hasAnnotation(Keys.EXTERNAL_LOAD_BALANCER))
                .isPresent();
        Guest guest = store.find(Kind.CONFIG, machine, machine.bootstrapName())
                .map(config -> new FirstBoot(
                                machine,
                                hardware,
                                KubeadmSpec.of(config.tree()),
                                cluster,
                                name -> store.find(Kind.SECRET, machine, name).map(CapiObject::tree))
                        .run(hasOutsideBalancer, release))
                // Bootstrap data that a user wrote is trusted to join.
                .orElseGet(() -> new Guest(
                        true,
                        false,
                        true,
                        Guest.Network.NEEDS_CNI,
                        microvm.name(),
                        FirstBoot.kubeletVersion(machine, hardware),
                        Guest.Registration.PLAIN,
                        Optional.empty()));
        return guest.runs() && !guest.nodeName().equals(microvm.name()) && isTaken(guest.nodeName(), cluster)
                ? Guest.broken(
                        "another Node has its hostname \"" + guest.nodeName() + "\", which ends at the first dot")
                : guest;
    }

    private boolean isTaken(String nodeName, CapiObject cluster) {
        return store.inCluster(Kind.MICROVM_MACHINE, cluster).stream()
                .map(microvm -> booted.getOrDefault(microvm.providerId(), Guest.NOT_BOOTED))
                .anyMatch(guest -> guest.nodeName().equals(nodeName));
    }

    private Optional<CapiObject> controlPlaneOf(CapiObject cluster) {
        return store.find(
                Kind.CONTROL_PLANE,
                cluster,
                cluster.tree(ClusterField.CONTROL_PLANE_REF).string("name"));
    }

    private static boolean rangesCollide(CapiObject cluster) {
        List<Cidr> services = ranges(cluster, ClusterField.SERVICE_CIDRS);
        Optional<IpAddress> endpoint = cluster.endpoint().address();
        return ranges(cluster, ClusterField.POD_CIDRS).stream()
                        .anyMatch(pods -> services.stream().anyMatch(pods::overlaps))
                || Stream.concat(ranges(cluster, ClusterField.POD_CIDRS).stream(), services.stream())
                        .anyMatch(range -> endpoint.filter(range::contains).isPresent());
    }

    private static List<Cidr> ranges(CapiObject cluster, ApiField field) {
        return cluster.strings(field).stream()
                .flatMap(text -> Cidr.parse(text).stream())
                .toList();
    }
}
