package dev.microvm.sdk.testing.internal.apiserver.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.ParsedDocument;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Body;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Parses the bodies of requests. */
final class Bodies {
    static final String YAML = "application/yaml";
    static final String PROTOBUF = "application/vnd.kubernetes.protobuf";
    static final List<String> MEDIA_TYPES = List.of(ApiResponse.JSON, YAML, PROTOBUF);

    private Bodies() {}

    /** Returns the media type of a body that holds an object. */
    static String objectType(ApiRequest request) {
        String type = request.contentType().isEmpty()
                ? ApiResponse.JSON
                : request.contentType().toLowerCase(Locale.ROOT);
        if (!MEDIA_TYPES.contains(type)) {
            throw Failure.unsupportedMediaType(MEDIA_TYPES);
        }
        return type;
    }

    static Body read(String type, ApiRequest request) {
        if (request.object() != null) {
            return new Body(request.object(), List.of());
        }
        byte[] bytes = request.body();
        if (type.equals(PROTOBUF)) {
            return new Body(ProtobufBodies.read(bytes), List.of());
        }
        try {
            Set<String> repeated = new LinkedHashSet<>();
            Object value = Json.read(bytes, repeated);
            return new Body(
                    value,
                    repeated.stream()
                            .map(path -> "duplicate field " + GoText.quote(path))
                            .toList());
        } catch (MalformedJsonException e) {
            // Most YAML that clients send is JSON, which is far quicker to read as such.
            if (type.equals(YAML)) {
                return readYaml(new String(bytes, UTF_8));
            }
            throw Failure.badRequest("error decoding the body: " + e.getMessage());
        }
    }

    private static Body readYaml(String text) {
        List<ParsedDocument> documents = Yaml.readAll(text);
        if (documents.isEmpty()) {
            return new Body(Tree.EMPTY, List.of());
        }
        List<String> repeated = new ArrayList<>();
        for (SyntaxProblem problem : documents.get(0).problems()) {
            if (problem.kind() != SyntaxProblem.Kind.DUPLICATE_KEY) {
                throw Failure.badRequest("error decoding YAML: line " + problem.line() + ": " + problem.message());
            }
            String key = problem.field().substring(problem.field().lastIndexOf('.') + 1);
            repeated.add("line " + problem.line() + ": key " + GoText.quote(key) + " already set in map");
        }
        return new Body(documents.get(0).value(), repeated);
    }
}
