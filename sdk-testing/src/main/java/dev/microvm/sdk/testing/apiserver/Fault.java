package dev.microvm.sdk.testing.apiserver;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One way for a {@link FakeApiServer} to misbehave, and the requests that it applies to. Immutable.
 *
 * <p>By default it hits the next request for any resource, once. Discovery is never hit.
 *
 * <pre>{@code
 * server.faults().add(Fault.status(500).onVerb("patch").onKind("Cluster").times(3));
 * }</pre>
 */
public final class Fault {
    private static final Set<String> VERBS =
            Set.of("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection");

    /** What happens to a request: after a delay, a function answers it, and may or may not call on the server. */
    record Effect(Duration delay, Function<Function<Reach, ApiResponse>, ApiResponse> answer) {
        static final Effect NONE = new Effect(Duration.ZERO, server -> server.apply(Reach.REACHABLE));
    }

    private final Effect effect;
    private final Predicate<Route> routes;
    private final String kind;
    private final long times;
    private final boolean includesUnobserved;

    private Fault(Effect effect, Predicate<Route> routes, String kind, long times, boolean includesUnobserved) {
        this.effect = effect;
        this.routes = routes;
        this.kind = kind;
        this.times = times;
        this.includesUnobserved = includesUnobserved;
    }

    private static Fault of(Effect effect, Predicate<Route> routes) {
        return new Fault(effect, routes, "", 1, false);
    }

    private static Fault answering(ApiResponse response) {
        return of(new Effect(Duration.ZERO, server -> response), route -> true);
    }

    private static Fault webhook(Reach reach) {
        return of(
                new Effect(Duration.ZERO, server -> server.apply(reach)),
                route -> route.isWrite()
                        && !route.verb().startsWith("delete")
                        && route.subresource().isEmpty());
    }

    /** Answers with a Status of this code, from 400 to 599, and does nothing else. */
    public static Fault status(int code) {
        if (code < 400 || code > 599) {
            throw new IllegalArgumentException("A failure's status is between 400 and 599, but this one is " + code);
        }
        return answering(Failure.generic(code).toResponse());
    }

    /** Answers 429 with a Retry-After header, which holds whole seconds and is rounded up. */
    public static Fault tooManyRequests(Duration retryAfter) {
        return answering(Failure.generic(429)
                .withRetryAfter(notNegative(retryAfter).plusNanos(999_999_999).toSeconds())
                .toResponse());
    }

    /** Waits before it serves the request, which takes effect even if the client has given up by then. */
    public static Fault delay(Duration time) {
        return of(new Effect(notNegative(time), Effect.NONE.answer()), route -> true);
    }

    /** Closes the connection without serving the request. */
    public static Fault cutBeforeServing() {
        return answering(new ApiResponse.Cut());
    }

    /** Serves the request, so that a write is stored, and closes the connection without answering. */
    public static Fault cutAfterServing() {
        return of(
                new Effect(Duration.ZERO, server -> {
                    ApiResponse unused = server.apply(Reach.REACHABLE);
                    return new ApiResponse.Cut();
                }),
                route -> true);
    }

    /** Fails a create, update or patch with status 500, as when its webhook refuses connections and fails closed. */
    public static Fault webhookRefusesConnections() {
        return webhook(Reach.REFUSED);
    }

    /** Fails a create, update or patch with status 500, as when its webhook's Service is missing and it fails closed. */
    public static Fault webhookServiceMissing() {
        return webhook(Reach.NO_SERVICE);
    }

    /** Admits a create, update or patch without calling any webhook, as when webhooks are down and fail open. */
    public static Fault webhookFailsOpen() {
        return webhook(Reach.FAILS_OPEN);
    }

    /**
     * Narrows the fault to one of Kubernetes' verbs: {@code get}, {@code list}, {@code watch}, {@code create},
     * {@code update}, {@code patch} (which includes apply), {@code delete} or {@code deletecollection}.
     */
    public Fault onVerb(String verb) {
        if (!VERBS.contains(verb)) {
            throw new IllegalArgumentException("\"" + verb + "\" is not one of the verbs " + new TreeSet<>(VERBS));
        }
        return new Fault(effect, routes.and(route -> route.verb().equals(verb)), kind, times, includesUnobserved);
    }

    /** Narrows the fault to one kind, such as {@code MicrovmMachine}, and its subresources. */
    public Fault onKind(String name) {
        return new Fault(effect, routes, requireNonNull(name, "name"), times, includesUnobserved);
    }

    /** Makes the fault hit this many requests. */
    public Fault times(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("A fault must hit at least one request, not " + count);
        }
        return new Fault(effect, routes, kind, count, includesUnobserved);
    }

    /** Makes the fault last until {@link Faults#clear}. */
    public Fault always() {
        return new Fault(effect, routes, kind, Long.MAX_VALUE, includesUnobserved);
    }

    /** Lets the fault also hit clients of the {@link FakeApiServer#unobservedKubeconfig}, such as simulated controllers. */
    public Fault includingUnobserved() {
        return new Fault(effect, routes, kind, times, true);
    }

    boolean matches(Route route, String requestKind, boolean observed) {
        return (observed || includesUnobserved) && (kind.isEmpty() || kind.equals(requestKind)) && routes.test(route);
    }

    Effect effect() {
        return effect;
    }

    long count() {
        return times;
    }

    private static Duration notNegative(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("A fault's time cannot be negative, but this one is " + time);
        }
        return time;
    }
}
