package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.testing.internal.apiserver.auth.Right;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.FieldSelector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/**
 * What a request's method and URL say, before anything is looked up. Parts that the URL does not have are empty.
 *
 * @param verb Kubernetes' verb for a resource, and otherwise the method in lower case
 * @param plural empty unless the request is for a resource
 */
public record Route(
        String verb, String group, String version, String namespace, String plural, String name, String subresource) {
    public static Route of(ApiRequest request) {
        Deque<String> path = new ArrayDeque<>(request.path());
        String root = next(path);
        if (!root.equals("api") && !root.equals("apis")) {
            return new Route(request.method().toLowerCase(Locale.ROOT), "", "", "", "", "", "");
        }
        String group = root.equals("apis") ? next(path) : "";
        String version = next(path);
        boolean watchPrefix = "watch".equals(path.peek()) && !next(path).isEmpty();
        String namespace = "";
        if (path.size() > 2
                && "namespaces".equals(path.peek())
                && !List.of("status", "finalize").contains(List.copyOf(path).get(2))) {
            next(path);
            namespace = next(path);
        }
        String plural = next(path);
        String name = next(path);
        String verb = plural.isEmpty()
                ? request.method().toLowerCase(Locale.ROOT)
                : verb(request, watchPrefix, !name.isEmpty());
        return new Route(verb, group, version, namespace, plural, name, next(path));
    }

    public boolean isWrite() {
        return !plural.isEmpty() && !verb.equals("get") && !verb.equals("list") && !verb.equals("watch");
    }

    /** Returns the right that RBAC asks for. A list or a watch of one name needs only the right to that name. */
    public Right right(ApiRequest request) {
        if (plural.isEmpty()) {
            return Right.toUrl(verb, "/" + String.join("/", request.path()));
        }
        String fields = isWrite() || !name.isEmpty() ? "" : request.query().text("fieldSelector");
        try {
            return Right.toResource(
                    verb,
                    group,
                    plural,
                    subresource,
                    fields.isEmpty()
                            ? name
                            : FieldSelector.parse(fields)
                                    .exactly("metadata.name")
                                    .orElse(""));
        } catch (IllegalArgumentException malformed) {
            return Right.toResource(verb, group, plural, subresource, "");
        }
    }

    /** Returns the namespace in which RBAC looks for the right. A Namespace counts as being in itself. */
    public String scope() {
        return group.isEmpty() && plural.equals("namespaces") ? name : namespace;
    }

    private static String verb(ApiRequest request, boolean watchPrefix, boolean named) {
        return switch (request.method()) {
            case "GET" -> watchPrefix || (!named && request.query().flag("watch")) ? "watch" : named ? "get" : "list";
            case "POST" -> "create";
            case "PUT" -> "update";
            case "DELETE" -> named ? "delete" : "deletecollection";
            default -> request.method().toLowerCase(Locale.ROOT);
        };
    }

    private static String next(Deque<String> path) {
        return path.isEmpty() ? "" : path.remove();
    }
}
