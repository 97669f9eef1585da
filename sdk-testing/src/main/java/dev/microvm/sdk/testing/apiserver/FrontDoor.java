package dev.microvm.sdk.testing.apiserver;

import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.testing.internal.apiserver.ControlPlane;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Applies authorization, faults and request logging between the HTTP listener and the API. */
final class FrontDoor {
    /** Runs requests that may block in a test's admission rule. Its threads end when they are idle. */
    private static final Executor BLOCKING = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            task -> DaemonThreads.create("fake-api-server-admission", task));

    private final ControlPlane controlPlane;
    private final Faults faults;
    private final RequestLog log;

    private final String unobservedToken;

    FrontDoor(ControlPlane controlPlane, Faults faults, RequestLog log, String unobservedToken) {
        this.controlPlane = controlPlane;
        this.faults = faults;
        this.log = log;

        this.unobservedToken = unobservedToken;
    }

    CompletableFuture<ApiResponse> handle(ApiRequest request) {
        Route route = Route.of(request);
        String kind = controlPlane.kindOf(route);
        boolean observed = !request.token().equals(unobservedToken);
        CompletableFuture<ApiResponse> answer;
        try {
            answer = serve(request, route, controlPlane.authorize(request, route), faults.take(route, kind, observed));
        } catch (Failure e) {
            answer = CompletableFuture.completedFuture(e.toResponse());
        }
        return !observed
                ? answer
                : answer.thenApply(response -> {
                    log.add(new RecordedRequest(request, route, kind, response.code()));
                    return response;
                });
    }

    private CompletableFuture<ApiResponse> serve(ApiRequest request, Route route, User user, Fault.Effect effect) {
        Executor executor = route.isWrite() && controlPlane.admission().mayBlock() ? BLOCKING : Runnable::run;
        if (!effect.delay().isZero()) {
            executor = CompletableFuture.delayedExecutor(effect.delay().toMillis(), TimeUnit.MILLISECONDS, BLOCKING);
        }
        return CompletableFuture.supplyAsync(
                () -> effect.answer().apply(reach -> controlPlane.handle(request, route, user, reach)), executor);
    }
}
