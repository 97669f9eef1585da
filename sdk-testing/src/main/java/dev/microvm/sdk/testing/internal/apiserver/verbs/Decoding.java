package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.kinds.KindNames;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Turns what a client sent into an object of the request's kind, and refuses or warns of what does not fit. */
final class Decoding {
    private Decoding() {}

    /** Reads the body of a create or an update. */
    static Tree ofBody(Call call, Body body) {
        KindNames names = call.kind().names();
        Tree sent = body.object();
        if (!call.kind().has(Kind.Trait.CUSTOM)) {
            return ofBuiltIn(call, names.apiVersion(), names.kind(), call.kind().schema(), body);
        }
        if (sent.string("kind").isEmpty()) {
            throw Failure.badRequest("the object provided is unrecognized (must be of type " + names.kind()
                    + "): Object 'Kind' is missing");
        }
        Function<String, Failure> refusal = why -> cannotHandle(sent, names.kind(), why);
        String apiVersion = sent.string("apiVersion");
        if (!apiVersion.equals(names.apiVersion())) {
            // The server prunes by the version that the body names, and one that it lacks has no fields at all.
            if (apiVersion.startsWith(names.group() + "/")) {
                accept(
                        call,
                        new StructSchema(BuiltinShapes.resource(), UnaryOperator.identity(), (object, old) -> List.of())
                                .decode(sent),
                        body,
                        refusal);
            }
            throw wrongVersion(apiVersion, names.apiVersion());
        }
        return sent.string("kind").equals(names.kind())
                ? accept(call, call.kind().schema().decode(sent), body, refusal)
                : sent;
    }

    /** Reads a built-in kind, whose body may leave out its version and kind. */
    static Tree ofBuiltIn(Call call, String apiVersion, String kind, KindSchema schema, Body body) {
        Tree sent = body.object();
        Tree typed = sent.with(
                        "apiVersion", sent.string("apiVersion").isEmpty() ? apiVersion : sent.string("apiVersion"))
                .with("kind", sent.string("kind").isEmpty() ? kind : sent.string("kind"));
        if (!typed.string("kind").equals(kind) || !typed.string("apiVersion").equals(apiVersion)) {
            String given = typed.string("kind");
            throw cannotHandle(
                    typed,
                    kind,
                    BuiltinKinds.exists(typed.string("apiVersion"), given)
                            ? "converting (v1." + given + ") to ("
                                    + (apiVersion.equals("v1")
                                            ? "core"
                                            : apiVersion.split("[./]", 2)[0]) + "." + kind + "): unknown conversion"
                            : "no kind " + GoText.quote(given) + " is registered for version "
                                    + GoText.quote(typed.string("apiVersion"))
                                    + " in scheme \"pkg/api/legacyscheme/scheme.go:30\"");
        }
        return accept(call, schema.decode(typed), body, why -> cannotHandle(typed, kind, why));
    }

    /** Reads what a patch has made of an object. */
    static Tree ofPatched(Call call, KindSchema schema, Tree original, Tree patched, Body patch) {
        Function<String, Failure> refusal = why -> Failure.invalid(
                new GroupName("", ""),
                "",
                List.of(FieldError.invalid(FieldPath.of("patch"), Json.toText(patched), why)));
        if (patched.string("kind").isEmpty()) {
            throw refusal.apply("Object 'Kind' is missing");
        }
        boolean retyped = !patched.string("apiVersion").equals(original.string("apiVersion"))
                || !patched.string("kind").equals(original.string("kind"));
        if (retyped && !(schema instanceof CustomSchema)) {
            throw refusal.apply("apiVersion and kind cannot be changed");
        }
        return accept(call, schema.decode(patched), patch, refusal);
    }

    /** Returns a decoded object, unless it is malformed or the call is strict and something was dropped. */
    static Tree accept(Call call, Decoded decoded, Body body, Function<String, Failure> refusal) {
        if (!decoded.malformed().isEmpty()) {
            FieldError first = decoded.malformed().get(0);
            throw refusal.apply(
                    "json: cannot unmarshal " + first.value() + " into " + first.field() + ", which " + first.detail());
        }
        List<String> unknown = new ArrayList<>();
        decoded.unknownFields()
                .forEach(field ->
                        unknown.add("unknown field " + GoText.quote(field.path().toString())));
        if (call.fieldValidation().equals("Strict")
                && !(unknown.isEmpty() && body.repeats().isEmpty())) {
            if (!body.repeats().isEmpty()) {
                unknown.add(0, body.describeRepeats());
            }
            throw refusal.apply("strict decoding error: " + String.join(", ", unknown));
        }
        if (!call.fieldValidation().equals("Ignore")) {
            call.warnings().addAll(body.repeats());
            call.warnings().addAll(unknown);
        }
        return decoded.object();
    }

    /** Gives an object the request's namespace, unless it names another. */
    static Tree inNamespace(Target target, Tree object) {
        String given = object.string("metadata", "namespace");
        if (target.namespace().isEmpty()) {
            return object.without("metadata", "namespace");
        }
        if (!given.isEmpty() && !given.equals(target.namespace())) {
            throw Failure.badRequest(
                    "the namespace of the provided object does not match the namespace sent on the request");
        }
        return given.isEmpty() ? object.withAt(target.namespace(), "metadata", "namespace") : object;
    }

    /** Like {@link #inNamespace}, and demands the name in the URL too. */
    static Tree atTarget(Target target, Tree object) {
        Tree placed = inNamespace(target, object);
        String name = object.string("metadata", "name");
        if (name.isEmpty()) {
            throw Failure.badRequest("the name of the object (" + target.name()
                    + " based on URL) was undeterminable: name must be provided");
        }
        if (!name.equals(target.name())) {
            throw Failure.badRequest(
                    "the name of the object (" + name + ") does not match the name on the URL (" + target.name() + ")");
        }
        return placed;
    }

    private static Failure wrongVersion(String given, String expected) {
        return Failure.badRequest("the API version in the data (" + given
                + ") does not match the expected API version (" + expected + ")");
    }

    private static Failure cannotHandle(Tree sent, String kind, String why) {
        String apiVersion = sent.string("apiVersion");
        return Failure.badRequest(
                sent.string("kind") + " in version " + GoText.quote(apiVersion.substring(apiVersion.indexOf('/') + 1))
                        + " cannot be handled as a " + kind + ": " + why);
    }
}
