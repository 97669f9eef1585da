package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Prerequisite;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.HostSecrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Compares a cluster's desired hosts with those that it uses.
 *
 * @param hosts each wanted host, with whether it takes control-plane machines
 */
record RemovedHosts(ClusterState state, Optional<Map<String, Boolean>> hosts) {
    static RemovedHosts of(ClusterState state, List<Desired> objects) {
        return new RemovedHosts(
                state,
                Desired.first(Kind.MICROVM_CLUSTER, objects)
                        .map(Desired::object)
                        .or(state.snapshot()::infrastructure)
                        .map(infrastructure -> new MicrovmClusterView(infrastructure).hosts()));
    }

    /**
     * Returns the hosts that are no longer listed but still have machines. Nothing moves those machines automatically.
     */
    List<String> withMachines() {
        return state.snapshot().hostsInUse().stream().filter(this::isRemoved).toList();
    }

    List<String> warnings() {
        Set<String> drained = state.snapshot()
                .infrastructure()
                .map(found -> new HostNotes(found).drained())
                .orElse(Set.of());
        return withMachines().stream()
                .filter(host -> !drained.contains(host))
                .map(host -> "The host " + host + " is no longer listed but still has machines. Keep it reachable, with"
                        + " the cluster's TLS identity and proxy, until they are replaced or deleted")
                .toList();
    }

    /**
     * Returns what must hold before machines are created. They are placed by the failure domains in the Cluster's
     * status, which lags a moment behind the list of hosts.
     */
    Stream<Prerequisite> beforeNewMachines(boolean ofControlPlane) {
        Map<String, Boolean> offered =
                state.snapshot().cluster().map(CapiObject::failureDomains).orElseGet(TreeMap::new);
        return offered.keySet().stream().flatMap(host -> {
            if (!ofControlPlane) {
                return Stream.of(new Prerequisite(Prerequisite.Type.HOST_WITHDRAWN, host))
                        .filter(unused -> isRemoved(host));
            }
            return Stream.of(new Prerequisite(Prerequisite.Type.HOST_WITHDRAWN_FROM_CONTROL_PLANE, host))
                    .filter(unused -> hosts.filter(listed -> !listed.getOrDefault(host, false))
                            .isPresent());
        });
    }

    /**
     * Adds the stored tokens of the {@link #withMachines} hosts to the objects. Without them, no microVM could be
     * deleted on those hosts.
     */
    List<Desired> keepingTokens(List<Desired> objects) {
        String storedName = state.snapshot()
                .infrastructure()
                .map(found -> new MicrovmClusterView(found).tokenSecret())
                .orElse("");
        Tree stored = state.find(Kind.SECRET, storedName)
                .map(secret -> secret.tree().tree("data"))
                .orElse(Tree.EMPTY);
        Tree.Builder kept = Tree.builder();
        withMachines().stream().map(HostSecrets::tokenKey).forEach(key -> kept.putUnlessEmpty(key, stored.get(key)));
        Tree tokens = kept.build();
        Optional<String> name = Desired.first(Kind.MICROVM_CLUSTER, objects)
                .map(desired -> new MicrovmClusterView(desired.object()).tokenSecret());
        if (tokens.isEmpty() || name.isEmpty()) {
            return objects;
        }
        return objects.stream()
                .map(desired -> {
                    Tree object = desired.object().tree();
                    if (name.get().isEmpty() && desired.key().is(Kind.MICROVM_CLUSTER)) {
                        return desired.with(desired.object()
                                .with(ProviderField.TOKEN_SECRET, storedName)
                                .tree());
                    }
                    return desired.key().is(Kind.SECRET) && desired.key().name().equals(name.get())
                            ? desired.with(object.with(
                                    "data",
                                    tokens.toBuilder()
                                            .putAll(object.tree("data"))
                                            .build()))
                            : desired;
                })
                .toList();
    }

    private boolean isRemoved(String host) {
        return hosts.filter(listed -> !listed.containsKey(host)).isPresent();
    }
}
