package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Catalog;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import java.util.Set;

/** Finds what a request is for, and refuses what the server has no URL for. */
public final class Router {
    /** Subresources that need a kubelet or a scheduler. */
    private static final Set<String> NOT_IMPLEMENTED =
            Set.of("attach", "binding", "ephemeralcontainers", "exec", "log", "portforward", "proxy", "resize");

    private final Backend backend;
    private final Set<Watch> watches;

    /** Creates the router. It keeps the open watches in {@code watches}. */
    public Router(Backend backend, Set<Watch> watches) {
        this.backend = backend;
        this.watches = watches;
    }

    public ApiResponse handle(ApiRequest request, Route route, User user, Reach reach) {
        try {
            if (route.plural().isEmpty()) {
                return new Discovery(backend).answer(request, route);
            }
            Kind kind = backend.catalog().find(route.group(), route.version(), route.plural());
            if (kind == null || !isInScope(kind, route)) {
                return Catalog.isBuiltIn(route.group())
                        ? Failure.generic(
                                        kind != null
                                                        && route.name().isEmpty()
                                                        && route.namespace().isEmpty()
                                                ? 405
                                                : 404)
                                .toResponse()
                        : ApiResponse.pageNotFound();
            }
            Target target = new Target(kind, route.namespace(), route.name(), route.subresource());
            checkVerb(target, route.verb());
            List<String> problems = Names.pathSegment(route.name());
            if (!problems.isEmpty()) {
                throw Failure.badRequest(
                        "Name parameter invalid: " + GoText.quote(route.name()) + ": " + String.join(";", problems));
            }
            return new ResourceHandler(backend, request, target, user, reach, watches).answer(route.verb());
        } catch (Failure e) {
            return e.toResponse();
        }
    }

    private static boolean isInScope(Kind kind, Route route) {
        if (!kind.has(Kind.Trait.NAMESPACED)) {
            return route.namespace().isEmpty();
        }
        return !route.namespace().isEmpty() || (route.name().isEmpty() && !route.isWrite());
    }

    private static void checkVerb(Target target, String verb) {
        Kind kind = target.kind();
        boolean custom = kind.has(Kind.Trait.CUSTOM);
        List<String> verbs = Discovery.verbs(kind).get(target.subresource());
        if (verbs == null && custom) {
            throw Failure.notFound(target.resource(), target.name());
        }
        if (verbs == null) {
            throw NOT_IMPLEMENTED.contains(target.subresource())
                    ? Failure.notImplemented("the subresource " + target.resource() + "/" + target.subresource())
                    : Failure.generic(404);
        }
        if (!verbs.contains(verb)) {
            throw custom ? Failure.methodNotSupported(target.resource(), verb) : Failure.generic(405);
        }
        boolean unnamed = target.name().isEmpty();
        if (!custom
                && (verb.equals("create")
                        ? !unnamed && target.subresource().isEmpty()
                        : unnamed && (verb.equals("update") || verb.equals("patch")))) {
            throw Failure.generic(405);
        }
        if (unnamed && (verb.equals("update") || verb.equals("patch"))) {
            throw Failure.badRequest("name must be provided");
        }
    }
}
