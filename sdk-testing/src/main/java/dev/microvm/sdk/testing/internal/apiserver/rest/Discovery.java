package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Catalog;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.kinds.KindNames;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Versions;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Answers the URLs that describe the server: its version and health, its groups and their resources. */
final class Discovery {
    private static final List<String> SUBRESOURCE_VERBS = List.of("get", "patch", "update");
    private static final List<String> CUSTOM_VERBS =
            List.of("delete", "deletecollection", "get", "list", "patch", "create", "update", "watch");
    private static final List<String> BUILT_IN_VERBS =
            CUSTOM_VERBS.stream().sorted().toList();

    private static final List<String> TERMINATING_VERBS = List.of("delete", "deletecollection", "get", "list", "watch");

    private final Backend backend;
    private final Catalog catalog;

    Discovery(Backend backend) {
        this.backend = backend;
        this.catalog = backend.catalog();
    }

    /** Returns the verbs of a kind under the empty name, and those of each subresource under its name. */
    static Map<String, List<String>> verbs(Kind kind) {
        Map<String, List<String>> verbs = new LinkedHashMap<>();
        verbs.put("", kind.has(Kind.Trait.CUSTOM) ? CUSTOM_VERBS : BUILT_IN_VERBS);
        if (kind.equals(BuiltinKinds.NAMESPACE)) {
            verbs.put(
                    "",
                    BUILT_IN_VERBS.stream()
                            .filter(verb -> !verb.equals("deletecollection"))
                            .toList());
            verbs.put("finalize", List.of("update"));
        }
        if (kind.has(Kind.Trait.REVIEW)) {
            verbs.put("", List.of("create"));
        } else if (kind.equals(BuiltinKinds.POD)) {
            verbs.put("eviction", List.of("create"));
        } else if (kind.equals(BuiltinKinds.SERVICE_ACCOUNT)) {
            verbs.put("token", List.of("create"));
        } else if (kind.equals(BuiltinKinds.SIGNING_REQUEST)) {
            verbs.put("approval", SUBRESOURCE_VERBS);
        }
        if (kind.has(Kind.Trait.STATUS)) {
            verbs.put("status", SUBRESOURCE_VERBS);
        }
        if (!kind.scale().isEmpty()) {
            verbs.put("scale", SUBRESOURCE_VERBS);
        }
        return verbs;
    }

    ApiResponse answer(ApiRequest request, Route route) {
        String root = request.path().isEmpty() ? "" : request.path().get(0);
        if (!route.verb().equals("get")) {
            return Failure.generic(405).toResponse();
        }
        if (!route.version().isEmpty()) {
            return resources(route.group(), route.version());
        }
        return switch (root) {
            case "healthz", "livez", "readyz" -> ApiResponse.text(200, "ok");
            case "version" -> ApiResponse.json(version());
            case "openapi" -> new OpenApi(catalog).answer(request);
            case "api" ->
                ApiResponse.json(Tree.of(
                        "kind", "APIVersions",
                        "versions", List.of("v1"),
                        "serverAddressByClientCIDRs",
                                List.of(Tree.of("clientCIDR", "0.0.0.0/0", "serverAddress", request.header("Host")))));
            case "apis" -> groups(route.group());
            default -> ApiResponse.pageNotFound();
        };
    }

    private static Tree version() {
        return Tree.builder()
                .put("major", "1")
                .put("minor", "34")
                .put("gitVersion", "v1.34.3+fake")
                .put("gitCommit", "")
                .put("gitTreeState", "")
                .put("buildDate", "1970-01-01T00:00:00Z")
                .put("goVersion", "")
                .put("compiler", "javac")
                .put("platform", "jvm")
                .build();
    }

    private ApiResponse groups(String wanted) {
        Map<String, Set<String>> versions = new LinkedHashMap<>();
        catalog.served()
                .map(Kind::names)
                .filter(names -> !names.group().isEmpty())
                .forEach(
                        names -> versions.computeIfAbsent(names.group(), any -> new TreeSet<>(Versions.PREFERRED_FIRST))
                                .add(names.version()));
        if (wanted.isEmpty()) {
            List<Tree> groups = versions.entrySet().stream()
                    .map(entry -> group(entry.getKey(), entry.getValue()))
                    .toList();
            return ApiResponse.json(Tree.of("kind", "APIGroupList", "apiVersion", "v1", "groups", groups));
        }
        Set<String> found = versions.get(wanted);
        return found == null
                ? ApiResponse.pageNotFound()
                : ApiResponse.json(Tree.of("kind", "APIGroup", "apiVersion", "v1").toBuilder()
                        .putAll(group(wanted, found))
                        .build());
    }

    private static Tree group(String name, Set<String> versions) {
        List<Tree> entries = versions.stream()
                .map(version -> Tree.of("groupVersion", name + "/" + version, "version", version))
                .toList();
        return Tree.of("name", name, "versions", entries, "preferredVersion", entries.get(0));
    }

    private ApiResponse resources(String group, String version) {
        List<Kind> kinds = catalog.served()
                .filter(kind -> kind.names().group().equals(group)
                        && kind.names().version().equals(version))
                .toList();
        if (kinds.isEmpty()) {
            return Catalog.isBuiltIn(group) ? Failure.generic(404).toResponse() : ApiResponse.pageNotFound();
        }
        List<Tree> resources = new ArrayList<>();
        kinds.forEach(
                kind -> verbs(kind).forEach((subresource, verbs) -> resources.add(resource(kind, subresource, verbs))));
        return ApiResponse.json(Tree.builder()
                .put("kind", "APIResourceList")
                .putUnlessEmpty("apiVersion", group.isEmpty() ? "" : "v1")
                .put("groupVersion", kinds.get(0).names().apiVersion())
                .put("resources", resources)
                .build());
    }

    private Tree resource(Kind kind, String subresource, List<String> verbs) {
        KindNames names = kind.names();
        Tree.Builder entry = Tree.builder()
                .put("name", subresource.isEmpty() ? names.plural() : names.plural() + "/" + subresource)
                .put("singularName", subresource.isEmpty() ? names.singular() : "")
                .put("namespaced", kind.has(Kind.Trait.NAMESPACED))
                .put("kind", names.kind())
                .put("verbs", verbs);
        if (subresource.equals("scale")) {
            entry.put("group", "autoscaling").put("version", "v1").put("kind", "Scale");
        } else if (subresource.equals("eviction")) {
            entry.put("group", "policy").put("version", "v1").put("kind", "Eviction");
        } else if (subresource.equals("token")) {
            entry.put("group", "authentication.k8s.io").put("version", "v1").put("kind", "TokenRequest");
        } else if (subresource.isEmpty()) {
            entry.put("verbs", backend.isBeingUndefined(kind) ? TERMINATING_VERBS : verbs);
            entry.putUnlessEmpty("shortNames", names.shortNames()).putUnlessEmpty("categories", names.categories());
        }
        return entry.build();
    }
}
