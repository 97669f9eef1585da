package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.internal.http.KindNotServedException;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.internal.watch.Selection;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A cluster's namespace and name, with the API to read its objects. The cluster need not exist. */
public record ClusterSite(Api api, Layout layout, String namespace, String name) {
    /** Asks the server which version of Cluster API to speak. */
    public static Layout discoverLayout(Api api) {
        return Layout.served(api.discovery()::versions)
                .orElseThrow(() -> new NotFoundException(
                        "Cluster API is not installed: the server has neither v1beta1 nor v1beta2 of "
                                + Kind.CLUSTER.group()));
    }

    /** Returns a site whose requests fail after a deadline. */
    public ClusterSite endingAt(Deadline end) {
        return new ClusterSite(api.endingAt(end), layout, namespace, name);
    }

    public Visible visible() {
        return new Visible(api, namespace);
    }

    public Resources<Unstructured> resources(Kind kind) {
        return api.resources(kind.type(layout)).inNamespace(namespace);
    }

    /**
     * Finds an object. A kind that the server lacks counts as having no objects, so that a diagnosis can go on to
     * report the missing CRD.
     */
    public Optional<CapiObject> find(Kind kind, String objectName) {
        try {
            return objectName.isEmpty()
                    ? Optional.empty()
                    : resources(kind).find(objectName).map(CapiObject::of);
        } catch (KindNotServedException e) {
            return Optional.empty();
        }
    }

    /** Returns the scope of all objects of a kind in the namespace. */
    public Scope wideScope(Kind kind) {
        return Scope.of(kind.type(layout), namespace);
    }

    /** Selects the cluster's objects of a kind that the Cluster does not refer to by name. */
    public Selection select(Kind kind) {
        ClusterGrouping grouping = switch (kind) {
            case CLUSTER -> ClusterGrouping.BY_NAME;
            case MACHINE, MACHINE_SET, MICROVM_MACHINE, CONFIG -> ClusterGrouping.BY_LABEL;
            default -> ClusterGrouping.BY_CLUSTER;
        };
        return new Selection(wideScope(kind), grouping, name);
    }

    /**
     * Selects the cluster's objects of any kind, unless the server lacks the kind of its control plane.
     *
     * @param types finds a kind of control plane other than kubeadm's, as {@link #findType} does
     */
    public Optional<Selection> select(
            Kind kind,
            Optional<CapiObject> cluster,
            Function<ControlPlaneRef, Optional<ResourceType<Unstructured>>> types) {
        if (cluster.isEmpty() || (kind != Kind.CONTROL_PLANE && kind != Kind.MICROVM_CLUSTER)) {
            return Optional.of(select(kind));
        }
        String named = kind == Kind.CONTROL_PLANE
                ? ControlPlaneRef.of(cluster.get()).name()
                : cluster.get().infrastructureName();
        return ControlPlaneRef.ofOtherKind(cluster)
                .filter(reference -> kind == Kind.CONTROL_PLANE)
                .map(reference -> types.apply(reference).map(type -> Scope.of(type, namespace)))
                .orElseGet(() -> Optional.of(wideScope(kind)))
                .filter(scope -> !named.isEmpty())
                .map(scope -> new Selection(scope, ClusterGrouping.BY_NAME, named));
    }

    public List<Tree> list(Selection selection) {
        return selection.read(api.transport(), api.warnings()).items();
    }

    public List<Tree> list(Kind kind) {
        return list(select(kind));
    }

    /**
     * Lists one kind for a snapshot. If there is no Cluster, it looks for KubeadmControlPlanes, provided that the
     * server has that kind.
     */
    public List<Tree> list(Kind kind, Optional<CapiObject> cluster) {
        try {
            return select(kind, cluster, this::findType).map(this::list).orElse(List.of());
        } catch (KindNotServedException e) {
            if (cluster.isPresent() || kind != Kind.CONTROL_PLANE) {
                throw e;
            }
            return List.of();
        }
    }

    /**
     * Finds the type of a control plane. Providers share an API group, so the group's preferred version may not have
     * this kind.
     */
    Optional<ResourceType<Unstructured>> findType(ControlPlaneRef reference) {
        Discovery discovery = api.discovery();
        return Optional.of(reference.apiVersion())
                .filter(named -> !named.isEmpty())
                .flatMap(named -> discovery.findType(named, reference.kind()))
                .or(() -> discovery.versions(reference.group()).stream()
                        .flatMap(version ->
                                discovery.findType(reference.group() + "/" + version, reference.kind()).stream())
                        .findFirst());
    }

    public ClusterSnapshot read() {
        return ClusterSnapshot.of(namespace, name, this::list, () -> healthChecksIfAllowed(this::list));
    }

    /** Lists the cluster's MachineHealthChecks. The list is empty if the server lacks that kind. */
    public List<CapiObject> healthChecks() {
        return healthChecks(this::list);
    }

    private List<CapiObject> healthChecks(Function<Selection, List<Tree>> source) {
        try {
            return source.apply(select(Kind.HEALTH_CHECK)).stream()
                    .map(CapiObject::new)
                    .toList();
        } catch (KindNotServedException e) {
            return List.of();
        }
    }

    /** Lists the MachineHealthChecks, or returns nothing if that is forbidden. No call requires this permission. */
    Optional<List<CapiObject>> healthChecksIfAllowed(Function<Selection, List<Tree>> source) {
        try {
            return Optional.of(healthChecks(source));
        } catch (ForbiddenException e) {
            return Optional.empty();
        }
    }

    public CapiObject requireCluster() {
        return find(Kind.CLUSTER, name).orElseThrow(this::absent);
    }

    public NotFoundException absent() {
        return new NotFoundException("There is no " + this);
    }

    @Override
    public String toString() {
        return "cluster " + namespace + "/" + name;
    }
}
