package dev.microvm.sdk.client.internal.rest;

import dev.microvm.sdk.client.internal.http.KindNotServedException;
import dev.microvm.sdk.client.internal.http.Request;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds and sends the request for each verb on one object.
 *
 * @param subresource as in "status", or empty for the object itself
 */
record Calls(Api api, Scope scope, String subresource, Consumer<String> warnings) {
    Tree get(String name) {
        return send("get", name, path(name), Map.of(), null);
    }

    Optional<Tree> find(String name) {
        Request request = request("get", name, path(name), Map.of(), null);
        return api.transport().sendOrEmpty(request, Calls::isAbsent).map(reply -> checked(request, reply));
    }

    private static boolean isAbsent(@Nullable Throwable failure) {
        return failure instanceof NotFoundException && !(failure instanceof KindNotServedException);
    }

    Tree create(Tree object, WriteOptions options) {
        String name = object.string("metadata", "name");
        String shown = name.isEmpty() ? object.string("metadata", "generateName") + "*" : name;
        if (scope.type().namespaced() && scope.namespace().isEmpty()) {
            throw new IllegalArgumentException(
                    scope.subject(shown) + " has no namespace: give it one, or call inNamespace first");
        }
        return send(
                "create",
                shown,
                scope.path(),
                query(options),
                new Request.Body("POST", Request.JSON, Json.toText(object), false));
    }

    /**
     * Updates an object. It is not retried: if the first attempt was stored, the second would look like another
     * writer's conflict.
     */
    Tree update(Tree object, WriteOptions options) {
        String name = object.string("metadata", "name");
        return send(
                "update",
                name,
                path(name),
                query(options),
                new Request.Body("PUT", Request.JSON, Json.toText(object), false));
    }

    Tree patch(String name, Patch patch, WriteOptions options) {
        String json = patch.toJson();
        String type = json.startsWith("[") ? "application/json-patch+json" : "application/merge-patch+json";
        return send("patch", name, path(name), query(options), new Request.Body("PATCH", type, json, false));
    }

    Tree apply(Tree object, WriteOptions options) {
        String name = object.string("metadata", "name");
        Map<String, String> query = query(options);
        if (options.force()) {
            query.put("force", "true");
        }
        // The server refuses managedFields here, and nulls that a create would accept.
        String json = Json.toText(withoutNulls(object.without("metadata", "managedFields")));
        boolean conditional = !object.string("metadata", "resourceVersion").isEmpty();
        return send(
                "apply",
                name,
                path(name),
                query,
                new Request.Body("PATCH", "application/apply-patch+yaml", json, !conditional));
    }

    /** Deletes an object, and tells whether it existed. */
    boolean delete(String name, DeleteOptions options) {
        Tree preconditions = Tree.builder()
                .putUnlessEmpty("uid", options.uid().orElse(null))
                .putUnlessEmpty("resourceVersion", options.resourceVersion().orElse(null))
                .build();
        Tree body = Tree.builder()
                .put("apiVersion", "v1")
                .put("kind", "DeleteOptions")
                .put("propagationPolicy", options.propagation().value())
                .putUnlessEmpty("preconditions", preconditions)
                .putUnlessEmpty(
                        "gracePeriodSeconds",
                        options.gracePeriod().map(Duration::toSeconds).orElse(null))
                .putUnlessEmpty("dryRun", options.dryRun() ? List.of("All") : null)
                .build();
        // Without a UID, a second attempt could delete an object that took the name after the first.
        boolean repeatable = preconditions.keySet().equals(Set.of("uid"));
        Map<String, String> query = options.dryRun() ? Map.of("dryRun", "All") : Map.of();
        Request.Body content = new Request.Body("DELETE", Request.JSON, Json.toText(body), repeatable);
        try {
            return api.transport()
                    .sendOrEmpty(request("delete", name, path(name), query, content), Calls::isAbsent)
                    .isPresent();
        } catch (OutcomeUnknownException e) {
            // The retry of an unanswered delete found the object gone, whether or not another now has its name.
            if (isAbsent(e.getCause()) || e.getCause() instanceof ConflictException) {
                return true;
            }
            throw e;
        }
    }

    private Tree send(String verb, String name, String path, Map<String, String> query, Request.@Nullable Body body) {
        Request request = request(verb, name, path, query, body);
        return checked(request, api.transport().send(request));
    }

    private Request request(
            String verb, String name, String path, Map<String, String> query, Request.@Nullable Body body) {
        String kind = scope.type().kind() + (subresource.isEmpty() ? "" : "/" + subresource);
        return new Request(verb, kind, Scope.key(scope.namespace(), name), path, query, body, warnings);
    }

    private Tree checked(Request request, Tree reply) {
        String expected = subresource.equals("scale") ? "Scale" : scope.type().kind();
        if (!reply.string("kind").equals(expected)) {
            throw request.unexpectedReply("the reply is not a " + expected);
        }
        return reply;
    }

    private String path(String name) {
        return scope.path(name) + (subresource.isEmpty() ? "" : "/" + subresource);
    }

    private Map<String, String> query(WriteOptions options) {
        Map<String, String> query = new LinkedHashMap<>();
        query.put("fieldManager", options.fieldManager().orElse(api.fieldManager()));
        query.put("fieldValidation", options.strict() ? "Strict" : "Warn");
        if (options.dryRun()) {
            query.put("dryRun", "All");
        }
        return query;
    }

    private static Object withoutNulls(Object value) {
        if (value instanceof Tree tree) {
            Tree.Builder kept = Tree.builder();
            tree.forEach((key, child) -> {
                if (child != null) {
                    kept.put(key, withoutNulls(child));
                }
            });
            return kept.build();
        }
        return value instanceof List<?> items
                ? items.stream()
                        .map(item -> item == null ? null : withoutNulls(item))
                        .toList()
                : value;
    }
}
