package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.internal.watch.Selection;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Assembles as much of a cluster as its status needs, from objects that are read, watched or at hand. */
public final class StatusReader {
    private final Map<ControlPlaneRef, ResourceType<Unstructured>> controlPlaneTypes = new HashMap<>();

    /**
     * Returns the status of each microVM cluster of a namespace, or of all if that is empty, with one list of each
     * kind.
     */
    public static List<ClusterStatus> all(Api api, String namespace) {
        Layout layout = ClusterSite.discoverLayout(api);
        Lists lists = new Lists(api, namespace);
        StatusReader reader = new StatusReader();
        return lists.objects(everyCluster(layout, namespace)).stream()
                .map(CapiObject::new)
                .filter(StatusReader::isOfMicrovms)
                .sorted(Comparator.comparing(CapiObject::namespace).thenComparing(CapiObject::name))
                .map(cluster -> new ClusterSite(api, layout, cluster.namespace(), cluster.name()))
                .map(site -> Reports.status(reader.read(site, lists::objects, lists::objects)))
                .toList();
    }

    public static Selection everyCluster(Layout layout, String namespace) {
        return new Selection(Scope.of(Kind.CLUSTER.type(layout), namespace), ClusterGrouping.BY_NAME, "");
    }

    public static boolean isOfMicrovms(CapiObject cluster) {
        return cluster.infrastructureKind().equals(Kind.MICROVM_CLUSTER.kind());
    }

    /**
     * Reads a snapshot from a source of objects. Health checks are listed and not watched, because they matter only
     * when a machine has failed and no call requires permission to read them.
     */
    public ClusterSnapshot read(ClusterSite site, Function<Selection, List<Tree>> source) {
        return read(site, source, site::list);
    }

    private ClusterSnapshot read(
            ClusterSite site, Function<Selection, List<Tree>> source, Function<Selection, List<Tree>> healthChecks) {
        return ClusterSnapshot.of(
                site.namespace(),
                site.name(),
                (kind, cluster) -> kind == Kind.MICROVM_CLUSTER || (kind == Kind.CONTROL_PLANE && cluster.isEmpty())
                        ? List.of()
                        : site.select(kind, cluster, reference -> typeOf(reference, site))
                                .map(source)
                                .orElse(List.of()),
                () -> site.healthChecksIfAllowed(healthChecks));
    }

    private Optional<ResourceType<Unstructured>> typeOf(ControlPlaneRef reference, ClusterSite site) {
        return Optional.ofNullable(controlPlaneTypes.computeIfAbsent(
                new ControlPlaneRef(reference.group(), reference.apiVersion(), reference.kind(), ""),
                kind -> site.findType(kind).orElse(null)));
    }

    /** Lists each kind once, when it is first asked for. */
    private static final class Lists {
        private final Api api;
        private final String namespace;
        private final Map<Selection, Map<String, List<Tree>>> groups = new HashMap<>();
        private final Map<Selection, MicrovmException> refusals = new HashMap<>();

        Lists(Api api, String namespace) {
            this.api = api;
            this.namespace = namespace;
        }

        List<Tree> objects(Selection selection) {
            Map<String, List<Tree>> listed = groups.computeIfAbsent(selection.allIn(namespace), this::list);
            return selection.key().isEmpty()
                    ? listed.values().stream().flatMap(List::stream).toList()
                    : listed.getOrDefault(selection.key(), List.of());
        }

        private Map<String, List<Tree>> list(Selection all) {
            if (refusals.containsKey(all)) {
                throw refusals.get(all);
            }
            try {
                return all.read(api.transport(), api.warnings()).items().stream()
                        .map(all.grouping()::trim)
                        .collect(Collectors.groupingBy(all::keyOf));
            } catch (MicrovmException e) {
                refusals.put(all, e);
                throw e;
            }
        }
    }
}
