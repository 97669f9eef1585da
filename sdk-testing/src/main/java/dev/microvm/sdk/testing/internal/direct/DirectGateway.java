package dev.microvm.sdk.testing.internal.direct;

import dev.microvm.sdk.client.internal.http.Refusals;
import dev.microvm.sdk.client.internal.http.Request;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.codec.TypeFields;
import dev.microvm.sdk.testing.internal.apiserver.ControlPlane;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Query;
import dev.microvm.sdk.testing.internal.controller.Gateway;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands the simulation's requests to a fake server as objects. They meet the same faults, admission and ownership as any other. */
public final class DirectGateway implements Gateway {
    private static final String MANAGER = "manager";
    // These two values match a client's defaults.
    private static final int ATTEMPTS = 5;
    private static final long TIMEOUT_SECONDS = 30;

    private static final Query NO_OPTIONS = new Query(Map.of());
    private static final Query WRITE =
            new Query(Map.of("fieldManager", List.of(MANAGER), "fieldValidation", List.of("Strict")));
    private static final byte[] NO_BYTES = {};

    private final Function<ApiRequest, CompletableFuture<ApiResponse>> door;
    private final ControlPlane controlPlane;
    private final Map.Entry<String, String> authorization;

    /** Creates a gateway from the function that answers the server's requests, and the token to send with them. */
    public DirectGateway(
            Function<ApiRequest, CompletableFuture<ApiResponse>> door, ControlPlane controlPlane, String token) {
        this.door = door;
        this.controlPlane = controlPlane;
        this.authorization = Map.entry("Authorization", "Bearer " + token);
    }

    /** The resource that a request is about. Parts that the request does not have are empty. */
    private record Address(ResourceType<?> type, String namespace, String name, String subresource) {
        List<String> path() {
            List<String> path = new ArrayList<>(List.of(type.apiVersion().split("/", -1)));
            path.add(0, path.size() == 1 ? "api" : "apis");
            path.addAll(List.of(namespace.isEmpty() ? "" : "namespaces", namespace, type.plural(), name, subresource));
            path.removeAll(List.of(""));
            return path;
        }
    }

    @Override
    public List<String> versions(String group) {
        return exchange("GET", List.of("apis", group), NO_OPTIONS, null) instanceof ApiResponse.Document found
                ? found.body().trees("versions").stream()
                        .map(version -> version.string("version"))
                        .toList()
                : List.of();
    }

    @Override
    public Optional<Tree> find(ResourceType<Unstructured> type, String namespace, String name) {
        try {
            return Optional.of(body(send("get", "GET", new Address(type, namespace, name, ""), NO_OPTIONS, null)));
        } catch (NotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public List<Tree> list(ResourceType<Unstructured> type) {
        return body(send("list", "GET", new Address(type, "", "", ""), NO_OPTIONS, null)).trees("items").stream()
                .map(item -> TypeFields.complete(item, type.apiVersion(), type.kind()))
                .toList();
    }

    @Override
    public Tree create(ResourceType<Unstructured> type, Tree object) {
        return body(send(
                "create", "POST", new Address(type, object.string("metadata", "namespace"), "", ""), WRITE, object));
    }

    @Override
    public void install(ResourceType<Unstructured> type, Tree object) {
        controlPlane.install(object);
    }

    @Override
    public Tree patch(ResourceType<Unstructured> type, CapiObject object, boolean status, Tree changes) {
        return body(send(
                "patch",
                "PATCH",
                new Address(type, object.namespace(), object.name(), status ? "status" : ""),
                WRITE,
                changes));
    }

    @Override
    public void delete(ResourceType<Unstructured> type, CapiObject object) {
        Tree options = Tree.of("propagationPolicy", "Background", "preconditions", Tree.of("uid", object.uid()));
        try {
            send("delete", "DELETE", new Address(type, object.namespace(), object.name(), ""), NO_OPTIONS, options);
        } catch (NotFoundException e) {
            // It has gone already, which is what was asked for.
        }
    }

    @Override
    public Runnable watch(ResourceType<Unstructured> type, Executor executor, Listener listener) {
        Query watch = new Query(Map.of("watch", List.of("true")));
        DirectWatch running = new DirectWatch(
                () -> ((ApiResponse.Streamed) send("watch", "GET", new Address(type, "", "", ""), watch, null))
                        .events(),
                executor,
                listener);
        running.open();
        return running::close;
    }

    /** Returns a successful answer, or throws what a client would. */
    private ApiResponse send(String verb, String method, Address address, Query query, @Nullable Tree object) {
        for (int attempt = 1; ; attempt++) {
            ApiResponse response = exchange(method, address.path(), query, object);
            if (response.code() / 100 == 2) {
                return response;
            }
            String name =
                    address.name().isEmpty() && object != null ? object.string("metadata", "name") : address.name();
            Request request = new Request(
                    verb,
                    address.type().kind() + (address.subresource().isEmpty() ? "" : "/" + address.subresource()),
                    Scope.key(address.namespace(), name),
                    "/" + String.join("/", address.path()),
                    Map.of(),
                    null,
                    warning -> {});
            MicrovmException failure = response instanceof ApiResponse.Cut
                    ? new UnavailableException("Cannot " + request + ": the server gave no answer")
                    : Refusals.toException(request, response.code(), body(response));
            // A write is repeated by the next pass over its object, which first looks at what was stored.
            if (!(failure instanceof UnavailableException) || object != null || attempt == ATTEMPTS) {
                throw failure;
            }
        }
    }

    private ApiResponse exchange(String method, List<String> path, Query query, @Nullable Tree object) {
        Map.Entry<String, String> type =
                Map.entry("Content-Type", method.equals("PATCH") ? Patches.MERGE : ApiResponse.JSON);
        CompletableFuture<ApiResponse> answer = door.apply(new ApiRequest(
                method, "/" + String.join("/", path), path, query, List.of(authorization, type), NO_BYTES, object));
        // A test's delay or admission rule may hold the answer back for ever.
        return answer.completeOnTimeout(new ApiResponse.Cut(), TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private static Tree body(ApiResponse response) {
        return response instanceof ApiResponse.Document document ? document.body() : Tree.EMPTY;
    }
}
