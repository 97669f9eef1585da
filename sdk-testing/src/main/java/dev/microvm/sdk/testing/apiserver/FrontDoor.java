package dev.microvm.sdk.testing.apiserver;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.testing.internal.apiserver.ControlPlane;
import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What stands between the listener and the API: the token, the faults and the log. */
final class FrontDoor {
    /** Runs requests that may block in a test's admission rule. Its threads end when they are idle. */
    private static final Executor BLOCKING = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            task -> DaemonThreads.create("fake-api-server-admission", task));

    private static final Set<String> PUBLIC_PATHS = Set.of("/healthz", "/livez", "/readyz", "/version");

    private final ControlPlane controlPlane;
    private final Faults faults;
    private final RequestLog log;
    private final String token;
    private final String unobservedToken;

    FrontDoor(ControlPlane controlPlane, Faults faults, RequestLog log, String token, String unobservedToken) {
        this.controlPlane = controlPlane;
        this.faults = faults;
        this.log = log;
        this.token = token;
        this.unobservedToken = unobservedToken;
    }

    CompletableFuture<ApiResponse> handle(ApiRequest request) {
        Route route = Route.of(request);
        String kind = controlPlane.kindOf(route);
        String authorization = request.header("Authorization");
        String presented = authorization.regionMatches(true, 0, "Bearer ", 0, 7)
                ? authorization.substring(7).strip()
                : "";
        if (presented.equals(unobservedToken)) {
            return serve(request, route, faults.take(route, kind, false));
        }
        CompletableFuture<ApiResponse> answer = refusal(request, route, presented)
                .map(failure -> CompletableFuture.<ApiResponse>completedFuture(failure.toResponse()))
                .orElseGet(() -> serve(request, route, faults.take(route, kind, true)));
        return answer.thenApply(response -> {
            log.add(new RecordedRequest(request, route, kind, response.code()));
            return response;
        });
    }

    /** A wrong token is refused everywhere. A request without one is anonymous, and may only ask about the server. */
    private Optional<Failure> refusal(ApiRequest request, Route route, String presented) {
        if (token.isEmpty() || presented.equals(token)) {
            return Optional.empty();
        }
        if (!presented.isEmpty()) {
            return Optional.of(Failure.generic(401));
        }
        String path = "/" + String.join("/", request.path());
        String cannot = "User \"system:anonymous\" cannot " + route.verb();
        if (route.plural().isEmpty()) {
            return PUBLIC_PATHS.contains(path)
                    ? Optional.empty()
                    : Optional.of(new Failure(
                            403, "Forbidden", "forbidden: " + cannot + " path " + GoText.quote(path), Tree.EMPTY));
        }
        String resource = route.plural() + (route.subresource().isEmpty() ? "" : "/" + route.subresource());
        String scope = route.namespace().isEmpty()
                ? " at the cluster scope"
                : " in the namespace " + GoText.quote(route.namespace());
        return Optional.of(Failure.forbidden(
                new GroupName(route.group(), route.plural()),
                route.name(),
                cannot + " resource " + GoText.quote(resource) + " in API group " + GoText.quote(route.group())
                        + scope));
    }

    private CompletableFuture<ApiResponse> serve(ApiRequest request, Route route, Fault.Effect effect) {
        Executor executor = route.isWrite() && controlPlane.admission().mayBlock() ? BLOCKING : Runnable::run;
        if (!effect.delay().isZero()) {
            executor = CompletableFuture.delayedExecutor(effect.delay().toMillis(), TimeUnit.MILLISECONDS, BLOCKING);
        }
        return CompletableFuture.supplyAsync(
                () -> effect.answer().apply(reach -> controlPlane.handle(request, route, reach)), executor);
    }
}
