package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.internal.http.KindNotServedException;
import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.List;
import java.util.Optional;

/** Where one cluster's objects are, or would be. */
public record ClusterSite(Api api, Layout layout, String namespace, String name) {
    /** Asks the server which version of Cluster API to speak. */
    public static Layout discoverLayout(Api api) {
        return Layout.served(api.discovery()::versions)
                .orElseThrow(() -> new NotFoundException(
                        "Cluster API is not installed: the server has neither v1beta1 nor v1beta2 of "
                                + Kind.CLUSTER.group()));
    }

    /** Returns a site whose requests fail once a time has come. */
    public ClusterSite endingAt(Deadline end) {
        Api limited = new Api(
                api.transport().endingAt(end), api.informers(), api.namespace(), api.fieldManager(), api.warnings());
        return new ClusterSite(limited, layout, namespace, name);
    }

    public Visible visible() {
        return new Visible(api, namespace);
    }

    public Resources<Unstructured> resources(Kind kind) {
        return api.resources(kind.type(layout)).inNamespace(namespace);
    }

    /** Takes a kind that the server lacks to have no objects, so that a diagnosis gets as far as naming its CRD. */
    public Optional<CapiObject> find(Kind kind, String objectName) {
        try {
            return objectName.isEmpty()
                    ? Optional.empty()
                    : resources(kind).find(objectName).map(CapiObject::of);
        } catch (KindNotServedException e) {
            return Optional.empty();
        }
    }

    /** Returns all objects of a kind in the namespace. */
    public Scope wideScope(Kind kind) {
        return new Scope(kind.type(layout), namespace, "", "");
    }

    /**
     * Returns as few objects as are sure to include this cluster's. Those that a person writes get the cluster's label
     * only once a controller has seen them, so they cannot be chosen by it.
     */
    public Scope narrowScope(Kind kind) {
        if (kind == Kind.CLUSTER) {
            return wideScope(kind).named(name);
        }
        return isMadeByControllers(kind) ? wideScope(kind).withLabels(Keys.CLUSTER_NAME + "=" + name) : wideScope(kind);
    }

    /** Tells whether an object of a kind may be this cluster's. Only the Cluster can say for sure of those it names. */
    public boolean mayOwn(Kind kind, Tree object) {
        CapiObject read = new CapiObject(object);
        if (isMadeByControllers(kind)) {
            return read.label(Keys.CLUSTER_NAME).equals(name);
        }
        return kind == Kind.CONTROL_PLANE
                || kind == Kind.MICROVM_CLUSTER
                || read.clusterName().equals(name);
    }

    private static boolean isMadeByControllers(Kind kind) {
        return kind == Kind.MACHINE || kind == Kind.MACHINE_SET || kind == Kind.MICROVM_MACHINE || kind == Kind.CONFIG;
    }

    /** Lists the objects that {@link #mayOwn} accepts. */
    public List<Tree> list(Kind kind) {
        return Listing.all(api.transport(), narrowScope(kind), api.warnings()).items().stream()
                .filter(object -> mayOwn(kind, object))
                .toList();
    }

    /** Returns where a Cluster's control plane is, unless the server lacks its kind. It asks only about other kinds. */
    public Optional<Scope> controlPlaneScope(Optional<CapiObject> cluster) {
        return ControlPlaneRef.ofOtherKind(cluster)
                .map(reference -> findType(reference).map(type -> new Scope(type, namespace, "", "")))
                .orElseGet(() -> Optional.of(wideScope(Kind.CONTROL_PLANE)));
    }

    /** Providers share a group, so the version that the server prefers for it may not have this kind. */
    private Optional<ResourceType<Unstructured>> findType(ControlPlaneRef reference) {
        Discovery discovery = api.discovery();
        return Optional.of(reference.apiVersion())
                .filter(named -> !named.isEmpty())
                .flatMap(named -> discovery.findType(named, reference.kind()))
                .or(() -> discovery.versions(reference.group()).stream()
                        .flatMap(version ->
                                discovery.findType(reference.group() + "/" + version, reference.kind()).stream())
                        .findFirst());
    }

    /** Lists the control planes of the kind that a Cluster names. Without one they are kubeadm's, if the server has those. */
    public List<Tree> controlPlanes(Optional<CapiObject> cluster) {
        try {
            return controlPlaneScope(cluster)
                    .map(scope ->
                            Listing.all(api.transport(), scope, api.warnings()).items())
                    .orElse(List.of());
        } catch (KindNotServedException e) {
            if (cluster.isPresent()) {
                throw e;
            }
            return List.of();
        }
    }

    public ClusterSnapshot read() {
        return ClusterSnapshot.of(namespace, name, this::list, this::controlPlanes, this::healthChecksIfAllowed);
    }

    /** Lists the cluster's MachineHealthChecks, of which a server without that kind has none. */
    public List<CapiObject> healthChecks() {
        try {
            return list(Kind.HEALTH_CHECK).stream().map(CapiObject::new).toList();
        } catch (KindNotServedException e) {
            return List.of();
        }
    }

    /** No call needs the right to list them. */
    public Optional<List<CapiObject>> healthChecksIfAllowed() {
        try {
            return Optional.of(healthChecks());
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
