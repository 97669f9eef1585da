package dev.microvm.sdk.testing.internal.apiserver.verbs;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.INT32;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.struct;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scale subresource: a view of an object's replicas, through which they can be written. */
public final class Scales {
    private static final String API_VERSION = "autoscaling/v1";
    private static final String KIND = "Scale";

    /** Stands for unset replicas, so that a patch which does not set them can be detected. */
    private static final long UNSET = Integer.MIN_VALUE;

    private static final KindSchema SCHEMA = new StructSchema(
            resource(
                    "spec", always(struct("replicas", INT32), Tree.EMPTY),
                    "status", always(struct("replicas", always(INT32, 0), "selector", STRING), Tree.EMPTY)),
            UnaryOperator.identity(),
            (object, old) -> List.of());

    private Scales() {}

    public static List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.of("Desired", "integer", (scale, now) -> replicas(scale)),
                Column.of("Available", "integer", (scale, now) -> scale.at("status", "replicas")),
                Column.of("Age", "date", Column.AGE.cell()));
    }

    public static Tree get(Backend backend, Target target) {
        Tree scale = view(target.kind(), Reads.get(backend, target));
        if (replicas(scale) == UNSET) {
            throw Failure.internal("the spec replicas field " + specPath(target.kind()) + " does not exist");
        }
        return scale;
    }

    public static Written replace(Backend backend, Call call, Body body) {
        Tree scale = Decoding.atTarget(call.target(), Decoding.ofBuiltIn(call, API_VERSION, KIND, SCHEMA, body));
        return asScale(call, Updates.edit(backend, call, live -> {
            Updates.requireUid(call.target(), scale.string("metadata", "uid"), live.string("metadata", "uid"));
            return scaled(call.kind(), live, scale);
        }));
    }

    public static Written patch(Backend backend, Call call, String type, Body patch) {
        Kind kind = call.kind();
        return asScale(
                call,
                Updates.edit(
                        backend,
                        call,
                        live -> scaled(kind, live, Patches.patched(call, SCHEMA, view(kind, live), type, patch))));
    }

    /** Returns the refusal of a server-side apply, which Kubernetes 1.34 cannot do to the scale of a custom resource. */
    public static Failure refusalOfApply(Target target) {
        return target.kind().has(Kind.Trait.CUSTOM)
                ? Failure.unclassified("failed to convert new object (/" + target.name() + "; " + API_VERSION
                        + ", Kind=" + KIND + ") to proper version: request to convert CR to an invalid group/version: "
                        + API_VERSION)
                : Failure.notImplemented("server-side apply to the scale subresource");
    }

    private static Written asScale(Call call, Written written) {
        return new Written(view(call.kind(), written.object()), false);
    }

    private static Tree view(Kind kind, Tree object) {
        Tree.Builder metadata = Tree.builder();
        for (String field : List.of("name", "namespace", "uid", "resourceVersion", "creationTimestamp")) {
            metadata.put(field, object.at("metadata", field));
        }
        Tree spec = Tree.of(
                "replicas", object.integer(path(kind, "specReplicasPath")).orElse(UNSET));
        Tree status = Tree.of(
                "replicas",
                object.at(path(kind, "statusReplicasPath")),
                "selector",
                selector(kind, object.at(path(kind, "labelSelectorPath"))));
        return SCHEMA.decode(Tree.of(
                        "kind",
                        KIND,
                        "apiVersion",
                        API_VERSION,
                        "metadata",
                        metadata.build(),
                        "spec",
                        spec,
                        "status",
                        status))
                .object();
    }

    /** A built-in kind holds its selector as an object, which the Scale shows as text. */
    private static @Nullable Object selector(Kind kind, @Nullable Object selector) {
        if (kind.has(Kind.Trait.CUSTOM) || !(selector instanceof Tree object)) {
            return selector;
        }
        Tree labels = object.containsKey("matchLabels") || object.containsKey("matchExpressions")
                ? object.tree("matchLabels")
                : object;
        Stream<String> expressions = object.trees("matchExpressions").stream().map(term -> switch (term.string(
                "operator")) {
            case "Exists" -> term.string("key");
            case "DoesNotExist" -> "!" + term.string("key");
            default ->
                term.string("key") + " " + term.string("operator").toLowerCase(Locale.ROOT) + " ("
                        + String.join(",", term.strings("values")) + ")";
        });
        return Stream.concat(
                        labels.entrySet().stream().map(label -> label.getKey() + "=" + label.getValue()), expressions)
                .sorted()
                .collect(Collectors.joining(","));
    }

    private static Tree scaled(Kind kind, Tree object, Tree scale) {
        if (replicas(scale) == UNSET) {
            throw Failure.badRequest("the spec replicas field " + specPath(kind) + " cannot be empty");
        }
        Tree changed = object.withAt(replicas(scale), path(kind, "specReplicasPath"));
        String version = scale.string("metadata", "resourceVersion");
        return version.isEmpty() ? changed : changed.withAt(version, "metadata", "resourceVersion");
    }

    private static long replicas(Tree scale) {
        return scale.integer("spec", "replicas").orElse(0);
    }

    private static String specPath(Kind kind) {
        return GoText.quote(kind.scale().string("specReplicasPath"));
    }

    private static String[] path(Kind kind, String setting) {
        return kind.scale().string(setting).replaceFirst("^\\.", "").split("\\.", -1);
    }
}
