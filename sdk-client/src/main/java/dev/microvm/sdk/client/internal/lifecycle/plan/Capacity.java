package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmView;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Warns if a cluster does not fit on its hosts. The provider spreads machines evenly and ignores the hosts' sizes, so
 * each host's capacity is compared with an even share.
 *
 * @param hosts each wanted host, with whether it takes control-plane machines
 */
record Capacity(ClusterState state, List<Desired> objects, Map<String, Boolean> hosts) {
    /** A resource for which a host may declare a capacity: vCPUs or memory. */
    private record Measure(String key, String unit, ToLongFunction<MicrovmView> size) {}

    private static final List<Measure> MEASURES = List.of(
            new Measure("vcpu", "vCPUs", MicrovmView::vcpu),
            new Measure("memoryMb", "MB of memory", MicrovmView::memoryMb));

    /**
     * Returns a warning for each host that is too small. {@code rolling} holds the groups that the plan rolls out,
     * which temporarily need room for their surge machines too.
     */
    List<String> shortages(Goal goal, Set<ObjectKey> rolling) {
        Tree declared = Desired.first(Kind.MICROVM_CLUSTER, objects)
                .map(Desired::object)
                .or(state.snapshot()::infrastructure)
                .map(found -> new HostNotes(found).read(HostNotes.CAPACITY))
                .orElse(Tree.EMPTY);
        if (declared.isEmpty()) {
            return List.of();
        }
        Map<ObjectKey, CapiObject> known = new HashMap<>(state.stored());
        known.keySet()
                .removeIf(key ->
                        key.makesMachines() && (goal.whole() || goal.removals().contains(key.name())));
        objects.forEach(desired -> known.put(desired.key(), desired.object()));
        List<String> warnings = new ArrayList<>();
        for (Measure measure : MEASURES) {
            Map<String, Long> foreign = new HashMap<>();
            state.foreignMicrovms()
                    .forEach(microvm -> Member.hostOf(microvm)
                            .ifPresent(host -> foreign.merge(
                                    host, measure.size().applyAsLong(new MicrovmView(microvm)), Long::sum)));
            Map<String, Long> own = need(known, rolling, measure);
            for (String host : hosts.keySet()) {
                long need = own.getOrDefault(host, 0L);
                long taken = foreign.getOrDefault(host, 0L);
                declared.integer(host, measure.key()).stream()
                        .filter(has -> need > 0 && need + taken > has)
                        .forEach(has -> warnings.add("The host " + host + " has " + has + " " + measure.unit()
                                + ", but its share of this cluster is " + need
                                + (rolling.isEmpty() ? "" : " during the rollout")
                                + (taken == 0 ? "" : ", and other clusters use " + taken)));
            }
        }
        return warnings;
    }

    /** Returns each host's share, which is at least the largest machine that it may get. */
    private Map<String, Long> need(Map<ObjectKey, CapiObject> known, Set<ObjectKey> rolling, Measure measure) {
        Map<String, Double> shares = new HashMap<>();
        Map<String, Long> need = new HashMap<>();
        known.forEach((key, group) -> {
            CapiObject template = key.makesMachines()
                    ? known.get(ObjectKey.of(Kind.MICROVM_TEMPLATE, key.namespace(), group.infrastructureName()))
                    : null;
            if (template == null || group.desiredReplicas() == 0) {
                return;
            }
            long size = measure.size().applyAsLong(new MicrovmView(template));
            double machines = (double) group.desiredReplicas() + (rolling.contains(key) ? group.surge() : 0);
            List<String> eligible = hostsOf(group);
            for (String host : eligible) {
                shares.merge(host, machines * size / eligible.size(), Double::sum);
                need.merge(host, size, Math::max);
            }
        });
        shares.forEach((host, share) -> need.merge(host, Math.round(share), Math::max));
        return need;
    }

    private List<String> hostsOf(CapiObject group) {
        if (group.is(Kind.DEPLOYMENT)) {
            return group.failureDomain().isEmpty() ? List.copyOf(hosts.keySet()) : List.of(group.failureDomain());
        }
        return controlPlaneHosts(hosts);
    }

    private static List<String> controlPlaneHosts(Map<String, Boolean> hosts) {
        return hosts.keySet().stream()
                .filter(host -> hosts.getOrDefault(host, false) || !hosts.containsValue(true))
                .toList();
    }

    /** Warns if losing one host would cost etcd its quorum. */
    Optional<String> quorumRisk() {
        return Desired.first(Kind.CONTROL_PLANE, objects)
                .map(Desired::object)
                .flatMap(controlPlane -> quorumRisk(controlPlane, hosts))
                .map(risk -> risk + ". Allow the control plane on at least 3 hosts");
    }

    /** Judges a control plane on these hosts. One of a single machine is not meant to outlast its host. */
    static Optional<String> quorumRisk(CapiObject controlPlane, Map<String, Boolean> hosts) {
        int places = controlPlaneHosts(hosts).size();
        int machines = controlPlane.desiredReplicas();
        if (machines < 2 || places == 0 || controlPlane.has(KubeadmField.EXTERNAL_ETCD)) {
            return Optional.empty();
        }
        int together = (machines + places - 1) / places;
        return Optional.of("One host gets " + together + " of the " + machines
                        + " control-plane machines, so losing it would cost etcd its quorum")
                .filter(unused -> 2 * together >= machines);
    }
}
