package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Body;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Creates;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletes;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletion;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Evictions;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Reads;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Reviews;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Scales;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Selection;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Updates;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Written;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.Query;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Answers one request for a resource: reads its options and body, runs its verb, and renders the result. */
final class ResourceHandler {
    private static final Tree SUCCESS =
            Tree.of("kind", "Status", "apiVersion", "v1", "metadata", Tree.EMPTY, "status", "Success");

    private final Backend backend;
    private final ApiRequest request;
    private final Target target;
    private final User user;
    private final Reach reach;
    private final Set<Watch> watches;
    private final Set<String> warnings;
    private final Rendering rendering;

    ResourceHandler(Backend backend, ApiRequest request, Target target, User user, Reach reach, Set<Watch> watches) {
        this.user = user;
        this.backend = backend;
        this.request = request;
        this.target = target;
        this.reach = reach;
        this.watches = watches;
        this.warnings = new LinkedHashSet<>(target.kind().warnings());
        this.rendering = new Rendering(request, target, backend.clock());
    }

    ApiResponse answer(String verb) {
        try {
            return switch (verb) {
                case "get" -> get();
                case "list" ->
                    respond(
                            200,
                            rendering.list(Reads.list(
                                    backend, target, ListOptions.selection(request.query(), target, false))));
                case "watch" -> watch();
                case "create" -> create();
                case "update" -> update();
                case "patch" -> patch();
                default -> delete();
            };
        } catch (Failure e) {
            return rendering.failure(e, headers());
        }
    }

    private ApiResponse get() {
        Reads.requireReached(backend.store(), ListOptions.version(request.query()));
        return respond(200, rendering.object(isScale() ? Scales.get(backend, target) : Reads.get(backend, target)));
    }

    private ApiResponse watch() {
        rendering.requireStreamable();
        Selection selection = ListOptions.selection(request.query(), target, true);
        Watch watch =
                new Watch(backend, target, selection, ListOptions.watch(request.query()), rendering::event, watches);
        return new ApiResponse.Streamed(watch, headers());
    }

    private ApiResponse create() {
        String type = Bodies.objectType(request);
        Call call = call("CreateOptions", List.of());
        Body body = Bodies.read(type, request);
        if (target.subresource().equals("eviction")) {
            Tree options = body.object().tree("deleteOptions");
            Evictions.evict(backend, call.dryRun() ? call : deleteCall(options), WriteOptions.deletion(options));
            return respond(201, SUCCESS.with("code", 201));
        }
        if (target.subresource().equals("token")) {
            return respond(201, Reviews.issueToken(backend, call, body));
        }
        return target.kind().has(Kind.Trait.REVIEW)
                ? respond(201, Reviews.answer(backend, call, body))
                : respond(Creates.create(backend, call, body));
    }

    private ApiResponse update() {
        String type = Bodies.objectType(request);
        Call call = call("UpdateOptions", List.of());
        Body body = Bodies.read(type, request);
        return respond(isScale() ? Scales.replace(backend, call, body) : Updates.replace(backend, call, body));
    }

    private ApiResponse patch() {
        String type = request.contentType();
        if (!Patches.typesFor(target.kind()).contains(type)) {
            throw target.kind().has(Kind.Trait.CUSTOM)
                    ? Failure.unsupportedMediaType(Patches.typesFor(target.kind()))
                    : new Failure(415, "UnsupportedMediaType", "415: Unsupported Media Type", Tree.EMPTY);
        }
        boolean applies = type.equals(Patches.APPLY);
        Call call = call("PatchOptions", WriteOptions.checkPatch(request.query(), applies));
        Body body = Bodies.read(applies ? Bodies.YAML : ApiResponse.JSON, request);
        if (applies && isScale()) {
            throw Scales.refusalOfApply(target);
        }
        if (applies) {
            return respond(Patches.apply(backend, call, body, request.query().flag("force")));
        }
        return respond(isScale() ? Scales.patch(backend, call, type, body) : Patches.patch(backend, call, type, body));
    }

    private ApiResponse delete() {
        Tree options = WriteOptions.deleteOptions(request);
        Deletion deletion = WriteOptions.deletion(options);
        Call call = deleteCall(options);
        if (target.name().isEmpty()) {
            Selection selection = ListOptions.selection(request.query(), target, false);
            return respond(200, rendering.list(Deletes.deleteAll(backend, call, selection, deletion)));
        }
        Deletes.Outcome outcome = Deletes.delete(backend, call, deletion);
        if (outcome.gone() && !target.kind().has(Kind.Trait.RETURNS_DELETED)) {
            Tree details = target.resource()
                    .details(target.name())
                    .with("uid", outcome.object().at("metadata", "uid"));
            return respond(200, SUCCESS.with("details", details));
        }
        boolean accepted = !outcome.gone() && Objects.equals(options.get("orphanDependents"), false);
        return respond(accepted ? 202 : 200, rendering.object(outcome.object()));
    }

    private Call deleteCall(Tree options) {
        return new Call(target, user, "", !options.list("dryRun").isEmpty(), "", reach, warnings);
    }

    private Call call(String optionsKind, List<FieldError> otherErrors) {
        Query query = request.query();
        WriteOptions.check(optionsKind, query, otherErrors);
        return new Call(
                target,
                user,
                WriteOptions.manager(request),
                query.has("dryRun"),
                query.text("fieldValidation"),
                reach,
                warnings);
    }

    private boolean isScale() {
        return target.subresource().equals("scale");
    }

    private ApiResponse respond(Written written) {
        return respond(written.created() ? 201 : 200, rendering.object(written.object()));
    }

    private ApiResponse respond(int code, Tree body) {
        return rendering.encode(code, body, headers());
    }

    private List<Map.Entry<String, String>> headers() {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (String warning : warnings) {
            String escaped = warning.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", " ");
            headers.add(Map.entry("Warning", "299 - \"" + escaped + "\""));
        }
        return headers;
    }
}
