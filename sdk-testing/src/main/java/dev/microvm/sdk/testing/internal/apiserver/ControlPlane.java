package dev.microvm.sdk.testing.internal.apiserver;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.testing.internal.apiserver.admission.Admission;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.auth.Authentication;
import dev.microvm.sdk.testing.internal.apiserver.auth.DefaultRoles;
import dev.microvm.sdk.testing.internal.apiserver.auth.Rbac;
import dev.microvm.sdk.testing.internal.apiserver.auth.Tokens;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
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
import dev.microvm.sdk.testing.internal.apiserver.verbs.Body;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletes;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletion;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Metadata;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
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
    private final Authentication authentication;
    private final List<Tree> crds = new ArrayList<>();
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

    private boolean hasDefaultRoles;

    /**
     * Who may use a server.
     *
     * @param adminTokens if there are none, a request needs no token
     * @param rbac false lets every user do everything
     */
    public record Access(Set<String> adminTokens, boolean rbac) {}

    /**
     * Makes a server with the standard namespaces.
     *
     * @param crds what to install at once, trusted to be valid
     */
    public ControlPlane(List<Tree> crds, Admission admission, Access access, InstantSource clock, int historyLimit) {
        Queue<Change> changes = new ConcurrentLinkedQueue<>();
        Store store = new Store(historyLimit, changes::add);
        backend = new Backend(
                store,
                new Catalog(),
                admission,
                new Rbac(store, access.rbac(), this::installDefaultRoles),
                new Tokens(store, clock),
                clock);
        authentication = new Authentication(access.adminTokens(), backend.tokens(), backend.rbac());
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

    /** Returns who makes a request, or throws a {@link Failure} if they are unknown or may not make it. */
    public User authorize(ApiRequest request, Route route) {
        User user = authentication.userOf(request);
        backend.rbac().require(user, route.right(request), route.scope());
        return user;
    }

    /** Answers a request that was authorized. A write has had its consequences by the time this returns. */
    public ApiResponse handle(ApiRequest request, Route route, User user, Reach reach) {
        if (route.group().equals(BuiltinKinds.ROLE.names().group())) {
            installDefaultRoles();
        }
        ApiResponse response = router.handle(request, route, user, reach);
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

    /** Stores an object of a built-in kind as it is, unless its name is taken. It loads no schema, so it costs next to nothing. */
    public void install(Tree object) {
        Kind kind = targetOf(object).kind();
        insert(kind, Metadata.born(kind, object, backend.now()));
    }

    /** Applies an object and any status that it has, as a controller would, or throws a {@link Failure}. */
    public void apply(Tree object, String manager) {
        Target target = targetOf(object);
        Body body = new Body(object, List.of());
        Patches.apply(backend, Call.internal(target, manager), body, true);
        if (object.containsKey("status")) {
            Patches.apply(
                    backend,
                    Call.internal(target.at("status"), manager),
                    new Body(object.without("spec").with("metadata", Tree.of("name", target.name())), List.of()),
                    true);
        }
        controllers.settle();
    }

    /** Deletes an object, if it exists. */
    public void delete(Tree object) {
        Target target = targetOf(object);
        if (backend.store().get(target.key()) != null) {
            Deletes.delete(backend, Call.internal(target, ""), new Deletion("Background", Tree.EMPTY));
            controllers.settle();
        }
    }

    private Target targetOf(Tree object) {
        Kind kind = backend.catalog()
                .findByKind(object.string("apiVersion"), object.string("kind"))
                .orElseThrow(() -> Failure.badRequest(
                        "the server has no such kind in " + GoText.quote(object.string("apiVersion"))));
        String namespace = object.string("metadata", "namespace");
        return new Target(
                kind,
                !kind.has(Kind.Trait.NAMESPACED) ? "" : namespace.isEmpty() ? "default" : namespace,
                object.string("metadata", "name"),
                "");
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
    public synchronized void reset() {
        hasDefaultRoles = false;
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

    /**
     * Installs the default roles and bindings. This is deferred until a request needs them, because most tests never
     * use RBAC.
     */
    private synchronized void installDefaultRoles() {
        if (!hasDefaultRoles) {
            hasDefaultRoles = true;
            DefaultRoles.ALL.forEach(this::install);
            controllers.settle();
        }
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
