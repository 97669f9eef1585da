package dev.microvm.sdk.testing.apiserver;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Response;

/** Sends plain requests to a server, with no retries and no model, so that tests see just what it answers. */
final class Rest {
    static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    static final Tree GADGETS = gadgets();

    record Answer(int code, Tree body, Map<String, List<String>> headers) {
        String message() {
            return body.string("message");
        }

        String version() {
            return body.string("metadata", "resourceVersion");
        }

        List<String> names() {
            return body.trees("items").stream()
                    .map(item -> item.string("metadata", "name"))
                    .toList();
        }

        List<String> warnings() {
            return headers.getOrDefault("warning", List.of());
        }
    }

    /** An open watch. */
    record Events(Response response) implements AutoCloseable {
        /** Returns the next event, or null at the end of the stream. */
        Tree next() throws IOException {
            String line = response.body().source().readUtf8Line();
            return line == null ? null : Json.readTree(line);
        }

        String nextSummary() throws IOException {
            Tree event = next();
            return event.string("type") + " " + event.string("object", "metadata", "name");
        }

        @Override
        public void close() {
            response.close();
        }
    }

    private final ApiClient api;

    Rest(String kubeconfig) {
        api = apiClient(kubeconfig);
        api.setHttpClient(api.getHttpClient()
                .newBuilder()
                .retryOnConnectionFailure(false)
                .readTimeout(Labs.PATIENCE)
                .build());
    }

    static ApiClient apiClient(String kubeconfig) {
        try {
            return Config.fromConfig(new StringReader(kubeconfig));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Tree gadget(String name, String fields) {
        return MergePatch.apply(
                Tree.of("apiVersion", "test.example/v1", "kind", "Gadget", "metadata", Tree.of("name", name)),
                Yaml.readTree(fields));
    }

    static Tree named(String name) {
        return Tree.of("metadata", Tree.of("name", name));
    }

    static String gadgetsIn(String namespace) {
        return "/apis/test.example/v1/namespaces/" + namespace + "/gadgets";
    }

    void installGadgets() {
        assertThat(post(CRDS, GADGETS).code()).isEqualTo(201);
        eventually(() -> assertThat(get(gadgetsIn("default")).code()).isEqualTo(200));
    }

    String newNamespace() {
        return post("/api/v1/namespaces", Tree.of("metadata", Tree.of("generateName", "test-")))
                .body()
                .string("metadata", "name");
    }

    Answer get(String path) {
        return send("GET", path, Map.of(), null);
    }

    Answer post(String path, Object body) {
        return send("POST", path, "application/json", body);
    }

    Answer put(String path, Object body) {
        return send("PUT", path, "application/json", body);
    }

    Answer merge(String path, String yaml) {
        return send("PATCH", path, Patches.MERGE, Yaml.readTree(yaml));
    }

    Answer apply(String path, Tree config) {
        return send("PATCH", path, Patches.APPLY, config);
    }

    Answer delete(String path) {
        return send("DELETE", path, Map.of(), null);
    }

    Answer send(String method, String path, String type, Object body) {
        return send(
                method, path, Map.of("Content-Type", type), body instanceof byte[] bytes ? bytes : Json.toBytes(body));
    }

    Answer send(String method, String path, Map<String, String> headers, byte[] body) {
        try (Response response = open(method, path, headers, body)) {
            byte[] bytes = response.body().bytes();
            boolean json = response.header("Content-Type", "").startsWith("application/json");
            return new Answer(
                    response.code(),
                    json ? Json.readTree(bytes) : Tree.EMPTY,
                    response.headers().toMultimap());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Events watch(String path, String query) throws IOException {
        Response response = open("GET", path + "?watch=true&" + query, Map.of(), null);
        assertThat(response.code()).isEqualTo(200);
        return new Events(response);
    }

    private Response open(String method, String path, Map<String, String> headers, byte[] body) throws IOException {
        Map<String, String> all = new HashMap<>(Map.of("User-Agent", "test", "Content-Type", "application/json"));
        all.putAll(headers);
        try {
            return api.buildCall(
                            null,
                            path,
                            method,
                            new ArrayList<>(),
                            new ArrayList<>(),
                            body,
                            all,
                            new HashMap<>(),
                            new HashMap<>(),
                            new String[] {"BearerToken"},
                            null)
                    .execute();
        } catch (ApiException e) {
            throw new IOException(e);
        }
    }

    private static Tree gadgets() {
        try (InputStream in = Rest.class.getResourceAsStream("gadgets.yaml")) {
            return Yaml.readTree(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
