package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Clusters and MicrovmClusters that the caller may see, in any namespace. */
public record Neighbours(List<CapiObject> clusters, List<CapiObject> infrastructures) {
    /**
     * Reads the neighbours, unless the cluster exists and gains no host. In that case its endpoint is fixed, and it
     * already records every drain.
     */
    public static Neighbours readIfNeeded(ClusterSite site, Optional<CapiObject> cluster, List<CapiObject> given) {
        boolean isKnown = cluster.isPresent()
                && hostsOf(site.list(Kind.MICROVM_CLUSTER, cluster).stream().map(CapiObject::new))
                        .containsAll(hostsOf(given.stream()));
        return isKnown ? new Neighbours(List.of(), List.of()) : read(site);
    }

    private static Set<String> hostsOf(Stream<CapiObject> objects) {
        return objects.filter(object -> ObjectKey.of(object).is(Kind.MICROVM_CLUSTER))
                .flatMap(infrastructure -> new HostNotes(infrastructure).allHosts().stream())
                .map(HostNotes::endpointOf)
                .collect(Collectors.toSet());
    }

    public static Neighbours read(ClusterSite site) {
        return new Neighbours(
                site.visible().list(Kind.CLUSTER, site.layout()),
                site.visible().list(Kind.MICROVM_CLUSTER, site.layout()));
    }

    /**
     * Returns the endpoint of each cluster that has one, by {@code namespace/name}. For a new Cluster it comes from the
     * MicrovmCluster, since it has not been copied yet.
     */
    public SortedMap<String, Endpoint> endpoints() {
        Map<ObjectKey, CapiObject> byKey =
                infrastructures.stream().collect(Collectors.toMap(ObjectKey::of, Function.identity()));
        SortedMap<String, Endpoint> endpoints = new TreeMap<>();
        for (CapiObject cluster : clusters) {
            CapiObject holder = cluster.hasEndpoint()
                    ? cluster
                    : byKey.get(ObjectKey.of(Kind.MICROVM_CLUSTER, cluster.namespace(), cluster.infrastructureName()));
            if (holder != null && holder.hasEndpoint()) {
                endpoints.put(cluster.namespace() + "/" + cluster.name(), holder.endpoint());
            }
        }
        return endpoints;
    }

    /** Returns the MicrovmCluster with its hosts marked as drained wherever another cluster has drained them. */
    public CapiObject withDrainedHosts(CapiObject infrastructure) {
        Set<String> drained = infrastructures.stream()
                .filter(other -> !ObjectKey.of(other).equals(ObjectKey.of(infrastructure)))
                .flatMap(other -> new HostNotes(other).drained().stream())
                .collect(Collectors.toCollection(HashSet::new));
        HostNotes notes = new HostNotes(infrastructure);
        boolean inherits =
                new MicrovmClusterView(infrastructure).hosts().keySet().stream().anyMatch(drained::contains);
        drained.addAll(notes.drained());
        return inherits ? notes.withDrained(drained) : infrastructure;
    }
}
