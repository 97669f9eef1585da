package dev.microvm.sdk.testing.internal.workload;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.internal.apiserver.ControlPlane;
import dev.microvm.sdk.testing.internal.apiserver.admission.Admission;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.http.HttpListener;
import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A workload cluster's own API server, on loopback. It starts lazily: until its first request it is only a socket and a
 * list of the objects to create, so it costs little in a test that never connects. Thread-safe.
 */
public final class WorkloadServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkloadServer.class);
    private static final int HISTORY = 10_000;
    /** Cluster API applies these kinds first, since other objects need them. */
    private static final Set<String> FIRST_KINDS = Set.of("Namespace", "CustomResourceDefinition");

    private final String token = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final InstantSource clock;
    private final HttpListener listener;
    private final Map<String, Supplier<Tree>> nodes = new HashMap<>();
    private final Map<String, Tree> appliedNodes = new HashMap<>();
    private final Map<String, List<String>> addons = new LinkedHashMap<>();
    private @Nullable ControlPlane controlPlane;
    private boolean up;

    /** Listens at once, but answers only after {@link #setUp}. */
    public WorkloadServer(Supplier<Identity> certificate, InstantSource clock) {
        this.clock = clock;
        listener = new HttpListener(0, certificate, request -> CompletableFuture.completedFuture(answer(request)));
    }

    public String url() {
        return "https://127.0.0.1:" + listener.port();
    }

    /** Returns the administrator's token. */
    public String token() {
        return token;
    }

    /**
     * Brings the server up or down. While it is down, it ends its watches and closes each connection without answering.
     * It keeps its objects.
     */
    public synchronized void setUp(boolean answers) {
        up = answers;
        if (!answers && controlPlane != null) {
            controlPlane.watches().forEach(Watch::drop);
        }
    }

    /** Creates or updates a Node. What others have added to it stays. */
    public synchronized void putNode(String name, Supplier<Tree> node) {
        nodes.put(name, node);
        if (controlPlane != null) {
            applyNode(controlPlane, name, node.get());
        }
    }

    public synchronized void removeNode(String name) {
        nodes.remove(name);
        Tree applied = appliedNodes.remove(name);
        if (controlPlane != null && applied != null) {
            controlPlane.delete(applied);
        }
    }

    /** Applies the manifests of an add-on's source, unless they have not changed, or may be applied only once and have been. */
    public synchronized void putAddon(String source, List<String> manifests, boolean once) {
        List<String> before = addons.get(source);
        if (before == null || !(once || before.equals(manifests))) {
            addons.put(source, manifests);
            if (controlPlane != null) {
                applyAddon(controlPlane, source, manifests);
            }
        }
    }

    @Override
    public void close() {
        listener.close();
    }

    private synchronized ApiResponse answer(ApiRequest request) {
        if (!up) {
            return new ApiResponse.Cut();
        }
        ControlPlane server = controlPlane == null ? start() : controlPlane;
        Route route = Route.of(request);
        try {
            return server.handle(request, route, server.authorize(request, route), Reach.REACHABLE);
        } catch (Failure e) {
            return e.toResponse();
        }
    }

    private ControlPlane start() {
        ControlPlane server = new ControlPlane(
                List.of(), new Admission(List.of()), new ControlPlane.Access(Set.of(token), true), clock, HISTORY);
        controlPlane = server;
        nodes.forEach((name, node) -> applyNode(server, name, node.get()));
        addons.forEach((source, manifests) -> applyAddon(server, source, manifests));
        return server;
    }

    private void applyNode(ControlPlane server, String name, Tree node) {
        if (!node.equals(appliedNodes.put(name, node))) {
            apply(server, node, "kubelet", "Node " + name);
        }
    }

    private static void applyAddon(ControlPlane server, String source, List<String> manifests) {
        manifests.stream()
                .flatMap(text -> Yaml.readAll(text).stream())
                .flatMap(document -> document.value() instanceof Tree object ? Stream.of(object) : Stream.empty())
                .sorted(Comparator.comparing(object -> !FIRST_KINDS.contains(object.string("kind"))))
                .forEach(object -> apply(
                        server,
                        object.without("status"),
                        "manager",
                        object.string("kind") + " " + object.string("metadata", "name") + " of " + source));
    }

    /**
     * Applies an object, and only logs a refusal. The add-on may be a test's stub, and was reported as applied before
     * this server started.
     */
    private static void apply(ControlPlane server, Tree object, String manager, String subject) {
        try {
            server.apply(object, manager);
        } catch (Failure e) {
            // The server's message may quote a Secret's values.
            LOG.warn(
                    "The workload cluster refused {}: {}",
                    subject,
                    object.string("kind").equals("Secret") ? "status " + e.code() : e.getMessage());
        }
    }
}
