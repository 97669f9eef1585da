package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.host.ProviderId;
import dev.microvm.sdk.model.internal.net.Cidr;
import dev.microvm.sdk.model.internal.net.IpAddress;
import dev.microvm.sdk.model.internal.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.node.NodeMachine;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Store;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What goes on inside the simulated clusters, which the controllers would learn from each cluster's own API. */
final class Workloads {
    private final Store store;
    private final Hosts hosts;
    private final ProviderRelease release;
    private final Wakeups wakeups;

    /** By provider id. A guest boots once, so that later edits of its objects change nothing. */
    private final Map<String, Guest> booted = new HashMap<>();

    private final Set<Key> reachable = new HashSet<>();
    private final Set<Key> withCni = new HashSet<>();

    Workloads(Store store, Hosts hosts, ProviderRelease release, Wakeups wakeups) {
        this.store = store;
        this.hosts = hosts;
        this.release = release;
        this.wakeups = wakeups;
    }

    Guest guestOf(CapiObject machine, CapiObject cluster) {
        CapiObject microvm = store.find(Kind.MICROVM_MACHINE, machine, machine.infrastructureName())
                .filter(found -> found.tree().isTrue("status", "ready"))
                .orElse(null);
        if (microvm == null) {
            return Guest.NOT_BOOTED;
        }
        String uid = ProviderId.parse(microvm.providerId()).map(ProviderId::uid).orElse("");
        if (!hosts.hasWorkingGuest(HostChoice.current(microvm), uid)) {
            return booted.containsKey(microvm.providerId())
                    ? Guest.NOT_BOOTED
                    : Guest.broken(
                            "the host reports the microVM as created, but its guest does not boot or gets no cloud-init");
        }
        return booted.computeIfAbsent(microvm.providerId(), unused -> boot(machine, microvm, cluster));
    }

    NodeState nodeOf(Guest guest, CapiObject cluster) {
        if (!isReachable(cluster) || !guest.runs() || guest.problem().isPresent()) {
            return NodeState.ABSENT;
        }
        if (guest.network() == Guest.Network.INSTALLS_CNI) {
            installCni(Key.of(cluster));
        }
        boolean works = hasCni(cluster) && guest.network() != Guest.Network.LACKS_MODULES && !rangesCollide(cluster);
        return works ? NodeState.READY : NodeState.NOT_READY;
    }

    /** Tells whether a cluster's API answers. If that has changed, every object of the cluster gets a pass. */
    boolean isReachable(CapiObject cluster) {
        boolean now = controlPlaneOf(cluster).stream()
                .flatMap(controlPlane -> store.ownedBy(Kind.MACHINE, controlPlane).stream())
                .anyMatch(machine -> {
                    Guest guest = guestOf(machine, cluster);
                    // A real guest takes minutes to boot, so one that is deleted before its Machine knows of it never
                    // answers.
                    boolean first = guest.initializes() && !machine.providerId().isEmpty() && !machine.isDeleting();
                    return guest.runs()
                            && guest.servesEndpoint()
                            && (first || !machine.nodeName().isEmpty());
                });
        if (now ? reachable.add(Key.of(cluster)) : reachable.remove(Key.of(cluster))) {
            wakeups.clusterChanged(cluster);
        }
        return now;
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
        withCni.remove(Key.of(deleted));
    }

    private Guest boot(CapiObject machine, CapiObject microvm, CapiObject cluster) {
        NodeMachine hardware = NodeMachine.of(microvm.tree());
        boolean hasOutsideBalancer = controlPlaneOf(cluster)
                .filter(found -> found.hasAnnotation(Keys.EXTERNAL_LOAD_BALANCER))
                .isPresent();
        return store.find(Kind.CONFIG, machine, machine.bootstrapName())
                .map(config -> new FirstBoot(machine, hardware, KubeadmSpec.of(config.tree()), cluster)
                        .run(hasOutsideBalancer, release))
                // Bootstrap data that a user wrote is trusted to join.
                .orElseGet(() -> new Guest(
                        true,
                        false,
                        true,
                        Guest.Network.NEEDS_CNI,
                        FirstBoot.kubeletVersion(machine, hardware),
                        Optional.empty()));
    }

    private Optional<CapiObject> controlPlaneOf(CapiObject cluster) {
        return store.find(Kind.CONTROL_PLANE, cluster, cluster.tree().string("spec", "controlPlaneRef", "name"));
    }

    private static boolean rangesCollide(CapiObject cluster) {
        List<Cidr> services = ranges(cluster, "services");
        Optional<IpAddress> endpoint = cluster.endpoint().address();
        return ranges(cluster, "pods").stream()
                        .anyMatch(pods -> services.stream().anyMatch(pods::overlaps))
                || Stream.concat(ranges(cluster, "pods").stream(), services.stream())
                        .anyMatch(range -> endpoint.filter(range::contains).isPresent());
    }

    private static List<Cidr> ranges(CapiObject cluster, String use) {
        return cluster.tree().strings("spec", "clusterNetwork", use, "cidrBlocks").stream()
                .flatMap(text -> Cidr.parse(text).stream())
                .toList();
    }
}
