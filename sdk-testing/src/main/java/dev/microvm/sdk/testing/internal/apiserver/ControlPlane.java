package dev.microvm.sdk.testing.internal.apiserver;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.testing.internal.apiserver.admission.Admission;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.controllers.Controllers;
import dev.microvm.sdk.testing.internal.apiserver.controllers.CrdController;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Catalog;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.rest.Router;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Metadata;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** One API server with its controllers. Thread-safe. */
public final class ControlPlane {
    private static final List<String> NAMESPACES = List.of("default", "kube-node-lease", "kube-public", "kube-system");

    private final Backend backend;
    private final Controllers controllers;
    private final Router router;
    private final List<Tree> crds = new ArrayList<>();
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

    /**
     * Makes a server with the standard namespaces.
     *
     * @param crds what to install at once, trusted to be valid
     */
    public ControlPlane(List<Tree> crds, Admission admission, InstantSource clock, int historyLimit) {
        Queue<Change> changes = new ConcurrentLinkedQueue<>();
        backend = new Backend(new Store(historyLimit, changes::add), new Catalog(), admission, clock);
        controllers = new Controllers(backend, changes);
        router = new Router(backend, watches);
        for (Tree crd : crds) {
            this.crds.add(
                    born(BuiltinKinds.CRD, CrdController.established(prepared(BuiltinKinds.CRD, crd), backend.now())));
        }
        populate();
    }

    /** Returns why a CRD would be refused, if it would be. */
    public static Optional<String> problemWith(Tree crd) {
        Decoded decoded = BuiltinKinds.CRD.schema().decode(crd);
        List<FieldError> errors = decoded.malformed().isEmpty()
                ? BuiltinKinds.CRD
                        .validate(prepared(BuiltinKinds.CRD, crd), null, "")
                        .errors()
                : decoded.malformed();
        return errors.isEmpty() ? Optional.empty() : Optional.of(FieldError.summarize(errors));
    }

    /** Answers a request. A write has had its consequences by the time this returns. */
    public ApiResponse handle(ApiRequest request, Route route, Reach reach) {
        ApiResponse response = router.handle(request, route, reach);
        if (route.isWrite()) {
            controllers.settle();
        }
        return response;
    }

    /** Returns the kind that a route is for, or nothing if the server has none. */
    public String kindOf(Route route) {
        Kind kind = backend.catalog().find(route.group(), route.version(), route.plural());
        return kind == null ? "" : kind.names().kind();
    }

    public Admission admission() {
        return backend.admission();
    }

    public Set<Watch> watches() {
        return watches;
    }

    public void expireHistory() {
        backend.store().expireHistory();
    }

    /** Goes back to the state at the start. Open watches end with 410, so their clients list again. */
    public void reset() {
        backend.admission().reset();
        controllers.resetAround(() -> {
            backend.store().clear();
            backend.catalog()
                    .retain(crds.stream()
                            .map(crd -> crd.string("metadata", "name"))
                            .collect(Collectors.toSet()));
            populate();
        });
    }

    private void populate() {
        for (String name : NAMESPACES) {
            Tree namespace = BuiltinKinds.NAMESPACE.blank().withAt(name, "metadata", "name");
            insert(BuiltinKinds.NAMESPACE, born(BuiltinKinds.NAMESPACE, prepared(BuiltinKinds.NAMESPACE, namespace)));
        }
        crds.forEach(crd -> insert(BuiltinKinds.CRD, crd));
        controllers.settle();
    }

    private static Tree prepared(Kind kind, Tree object) {
        return kind.prepare(kind.schema().decode(object.without("status")).object(), null);
    }

    private Tree born(Kind kind, Tree object) {
        return kind.toStored(Store.stamp(Metadata.born(kind, object, backend.now()), 0));
    }

    private void insert(Kind kind, Tree object) {
        backend.store().swap(Target.of(kind, object).key(), null, object);
    }
}
