package dev.microvm.sdk.client.internal.host;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterGrouping;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Visible;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.internal.watch.Selection;
import dev.microvm.sdk.client.internal.watch.Waiter;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads or watches every microVM cluster that the caller may see, with one list of each kind. */
record AllClusters(Api api, Layout layout, List<String> namespaces) {
    private static final List<Kind> KINDS = List.of(
            Kind.CLUSTER,
            Kind.MICROVM_CLUSTER,
            Kind.CONTROL_PLANE,
            Kind.DEPLOYMENT,
            Kind.MACHINE_SET,
            Kind.MACHINE,
            Kind.MICROVM_MACHINE);

    static AllClusters discover(Api api) {
        Layout layout = ClusterSite.discoverLayout(api);
        return new AllClusters(api, layout, new Visible(api, api.namespace()).namespacesOfClusters(layout));
    }

    AllClusters endingAt(Deadline end) {
        return new AllClusters(api.endingAt(end), layout, namespaces);
    }

    ClusterSite siteOf(ClusterSnapshot snapshot) {
        return new ClusterSite(api, layout, snapshot.namespace(), snapshot.name());
    }

    static String nameOf(ClusterSnapshot snapshot) {
        return snapshot.namespace() + "/" + snapshot.name();
    }

    List<ClusterSnapshot> read() {
        return assemble(
                scopes().flatMap(scope -> Listing.all(api.transport(), scope, api.warnings()).items().stream()));
    }

    /** Returns the clusters as a wait sees them. */
    List<ClusterSnapshot> seenBy(Waiter waiter) {
        return assemble(
                scopes().flatMap(scope -> waiter.objects(new Selection(scope, ClusterGrouping.BY_NAME, "")).stream()));
    }

    private Stream<Scope> scopes() {
        return KINDS.stream()
                .flatMap(kind -> namespaces.stream().map(namespace -> Scope.of(kind.type(layout), namespace)));
    }

    /** Groups objects into clusters. One whose Cluster is gone is included while it still has a MicrovmMachine. */
    private static List<ClusterSnapshot> assemble(Stream<Tree> trees) {
        List<CapiObject> objects = trees.map(CapiObject::new).toList();
        Map<List<String>, String> referrers = new HashMap<>();
        for (CapiObject cluster :
                objects.stream().filter(object -> object.is(Kind.CLUSTER)).toList()) {
            Stream.of(ClusterField.INFRASTRUCTURE_REF, ClusterField.CONTROL_PLANE_REF)
                    .map(cluster::tree)
                    .forEach(reference -> referrers.put(
                            List.of(cluster.namespace(), reference.string("kind"), reference.string("name")),
                            cluster.name()));
        }
        Map<List<String>, List<CapiObject>> byCluster = objects.stream()
                .collect(Collectors.groupingBy(object -> List.of(
                        object.namespace(),
                        referrers.getOrDefault(
                                List.of(object.namespace(), object.kind(), object.name()), object.clusterName()))));
        return byCluster.entrySet().stream()
                .map(cluster -> ClusterSnapshot.of(
                        cluster.getKey().get(0),
                        cluster.getKey().get(1),
                        kind -> cluster.getValue().stream()
                                .filter(object -> object.is(kind))
                                .map(CapiObject::tree)
                                .toList()))
                .filter(snapshot -> !snapshot.name().isEmpty()
                        && (snapshot.infrastructure().isPresent()
                                || !snapshot.microvms().isEmpty()))
                .sorted(Comparator.comparing(AllClusters::nameOf))
                .toList();
    }
}
