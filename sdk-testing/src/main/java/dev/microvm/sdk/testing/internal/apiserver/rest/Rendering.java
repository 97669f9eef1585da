package dev.microvm.sdk.testing.internal.apiserver.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.kinds.KindNames;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Listing;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Scales;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.Query;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows results in the form that a request's Accept header asks for: whole, as a Table, or as metadata alone. */
final class Rendering {
    private static final String PARTIAL = "PartialObjectMetadata";
    private static final Set<String> FORMS = Set.of("", "Table", PARTIAL, PARTIAL + "List");

    private final Kind kind;
    private final boolean scale;
    private final InstantSource clock;
    private final Query query;
    private boolean yaml;
    private String form = "";
    private String formVersion = "";
    private boolean headersSent;

    /** Throws if nothing that the client accepts can be sent. */
    Rendering(ApiRequest request, Target target, InstantSource clock) {
        this.kind = target.kind();
        this.scale = target.subresource().equals("scale");
        this.clock = clock;
        this.query = request.query();
        String accept = request.header("Accept");
        if (!accept.isEmpty()
                && !accept.equals(ApiResponse.JSON)
                && Stream.of(accept.split(",")).noneMatch(this::choose)) {
            throw notAcceptable(Bodies.MEDIA_TYPES);
        }
    }

    void requireStreamable() {
        if (yaml) {
            throw notAcceptable(List.of(ApiResponse.JSON + ";stream=watch", Bodies.PROTOBUF + ";stream=watch"));
        }
    }

    private static Failure notAcceptable(List<String> types) {
        return new Failure(
                406, "NotAcceptable", "only the following media types are accepted: " + String.join(", ", types), null);
    }

    private boolean choose(String clause) {
        List<String> parts = Stream.of(clause.split(";", -1)).map(String::strip).toList();
        Map<String, String> parameters = new HashMap<>();
        parts.stream()
                .map(part -> part.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> parameters.put(pair[0], pair[1]));
        yaml = parts.get(0).equals(Bodies.YAML);
        form = parameters.getOrDefault("as", "");
        formVersion = parameters.get("g") + "/" + parameters.get("v");
        return (yaml || List.of(ApiResponse.JSON, "application/*", "*/*").contains(parts.get(0)))
                && FORMS.contains(form)
                && (form.isEmpty() || formVersion.matches("meta\\.k8s\\.io/v1(beta1)?"));
    }

    Tree object(Tree object) {
        return switch (form) {
            case "Table" ->
                table(List.of(object), Tree.of("resourceVersion", object.at("metadata", "resourceVersion")));
            case PARTIAL -> partial(object);
            case PARTIAL + "List" -> throw wrongForm("not a list");
            default -> object;
        };
    }

    /** Shows the object of a watch event. Of the tables, only the first defines the columns. */
    Tree event(Tree object) {
        Tree shown = object(object);
        boolean repeat = headersSent && form.equals("Table");
        headersSent = true;
        return repeat ? shown.with("columnDefinitions", null) : shown;
    }

    Tree list(Listing listing) {
        List<Tree> objects = listing.objects();
        return switch (form) {
            case "Table" -> table(objects, listing.metadata());
            case PARTIAL + "List" ->
                Tree.of(
                        "kind",
                        form,
                        "apiVersion",
                        formVersion,
                        "metadata",
                        listing.metadata(),
                        "items",
                        objects.isEmpty()
                                ? null
                                : objects.stream().map(this::partial).toList());
            case PARTIAL -> throw wrongForm("a list");
            default -> plainList(objects, listing.metadata());
        };
    }

    ApiResponse encode(int code, Tree body, List<Map.Entry<String, String>> headers) {
        if (yaml) {
            return new ApiResponse.Whole(code, Bodies.YAML, Yaml.write(body).getBytes(UTF_8), headers);
        }
        return query.text("pretty").equals("true")
                ? new ApiResponse.Whole(
                        code, ApiResponse.JSON, Json.toPrettyText(body).getBytes(UTF_8), headers)
                : new ApiResponse.Document(code, body, headers);
    }

    ApiResponse failure(Failure failure, List<Map.Entry<String, String>> headers) {
        return encode(
                failure.code(),
                failure.status(),
                Stream.concat(headers.stream(), failure.headers().stream()).toList());
    }

    private Tree plainList(List<Tree> objects, Tree metadata) {
        KindNames names = kind.names();
        if (kind.has(Kind.Trait.CUSTOM)) {
            return Tree.of(
                    "apiVersion",
                    names.apiVersion(),
                    "items",
                    objects,
                    "kind",
                    names.listKind(),
                    "metadata",
                    metadata.with("continue", metadata.string("continue")).sorted());
        }
        List<Tree> untyped = objects.stream()
                .map(object -> object.without("kind").without("apiVersion"))
                .toList();
        return Tree.of(
                "kind", names.listKind(), "apiVersion", names.apiVersion(), "metadata", metadata, "items", untyped);
    }

    private Tree table(List<Tree> objects, Tree metadata) {
        String include = query.text("includeObject");
        if (!List.of("", "Metadata", "None", "Object").contains(include)) {
            FieldError error = FieldError.invalid(
                    FieldPath.of("includeObject"), include, "must be 'Metadata', 'Object', 'None', or empty");
            throw Failure.badRequest("Unable to convert to Table as requested: " + error);
        }
        List<Column> columns = scale ? Scales.columns() : kind.columns();
        Instant now = clock.instant();
        List<Tree> rows = new ArrayList<>();
        for (Tree object : objects) {
            List<@Nullable Object> cells = new ArrayList<>();
            columns.forEach(column -> cells.add(column.cell().of(object, now)));
            rows.add(Tree.of(
                    "cells",
                    cells,
                    "object",
                    include.equals("None") ? null : include.equals("Object") ? object : partial(object)));
        }
        List<Tree> definitions = columns.stream().map(Column::definition).toList();
        return Tree.of(
                "kind",
                "Table",
                "apiVersion",
                formVersion,
                "metadata",
                metadata,
                "columnDefinitions",
                definitions,
                "rows",
                rows);
    }

    private Tree partial(Tree object) {
        return Tree.of("kind", PARTIAL, "apiVersion", formVersion, "metadata", object.get("metadata"));
    }

    private Failure wrongForm(String actual) {
        return new Failure(
                406, "NotAcceptable", "you requested " + form + ", but the requested object is " + actual, null);
    }
}
