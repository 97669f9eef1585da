package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Catalog;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.kinds.KindNames;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** As much OpenAPI as kubectl needs: to learn that the server validates fields, and to explain a kind. */
final class OpenApi {
    private static final String GVK = "x-kubernetes-group-version-kind";

    /** A version 2 document that defines nothing, with which kubectl leaves every check to the server. */
    private static final byte[] EMPTY_V2 = {0x0a, 3, '2', '.', '0'};

    private final Map<String, List<Kind>> kindsByPath;

    OpenApi(Catalog catalog) {
        kindsByPath = catalog.served()
                .collect(Collectors.groupingBy(
                        kind -> (kind.names().group().isEmpty() ? "api/" : "apis/")
                                + kind.names().apiVersion(),
                        TreeMap::new,
                        Collectors.toList()));
    }

    ApiResponse answer(ApiRequest request) {
        String path = String.join("/", request.path());
        if (path.equals("openapi/v2")) {
            if (!request.header("Accept").contains("protobuf")) {
                throw Failure.notImplemented("OpenAPI v2 in JSON; see /openapi/v3");
            }
            return new ApiResponse.Whole(
                    200, "application/com.github.proto-openapi.spec.v2.v1.0+protobuf", EMPTY_V2, List.of());
        }
        if (path.equals("openapi/v3")) {
            Tree.Builder paths = Tree.builder();
            kindsByPath.keySet().forEach(root -> paths.put(root, Tree.of("serverRelativeURL", "/openapi/v3/" + root)));
            return ApiResponse.json(Tree.of("paths", paths.build()));
        }
        String root = path.replaceFirst("^openapi/v3/", "");
        List<Kind> kinds = kindsByPath.get(root);
        return kinds == null ? ApiResponse.pageNotFound() : ApiResponse.json(document(root, kinds));
    }

    private static Tree document(String root, List<Kind> kinds) {
        Tree.Builder paths = Tree.builder();
        Tree.Builder schemas = Tree.builder();
        for (Kind kind : kinds) {
            KindNames names = kind.names();
            Tree identity = Tree.of("group", names.group(), "version", names.version(), "kind", names.kind());
            // Naming no patch types makes kubectl work out its patches from the types that are compiled into it.
            Tree patch = Tree.of(
                    "parameters",
                    List.of(parameter("dryRun"), parameter("fieldManager"), parameter("fieldValidation")),
                    "requestBody",
                    Tree.of("content", Tree.of(Patches.MERGE, Tree.EMPTY)),
                    "responses",
                    Tree.of("200", Tree.of("description", "OK")),
                    GVK,
                    identity);
            String scope = kind.has(Kind.Trait.NAMESPACED) ? "/namespaces/{namespace}/" : "/";
            paths.put("/" + root + scope + names.plural() + "/{name}", Tree.of("patch", patch));
            schemas.put(
                    names.apiVersion().replace('/', '.') + "." + names.kind(),
                    kind.openApi().with(GVK, List.of(identity)));
        }
        return Tree.of(
                "openapi", "3.0.0",
                "info", Tree.of("title", "Kubernetes", "version", "1.34"),
                "paths", paths.build(),
                "components", Tree.of("schemas", schemas.build()));
    }

    private static Tree parameter(String name) {
        return Tree.of("name", name, "in", "query", "schema", BuiltinShapes.STRING);
    }
}
