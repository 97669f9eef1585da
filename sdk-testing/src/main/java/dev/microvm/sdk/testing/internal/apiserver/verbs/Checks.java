package dev.microvm.sdk.testing.internal.apiserver.verbs;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.model.internal.kubernetes.schema.Verdict;
import dev.microvm.sdk.testing.internal.apiserver.auth.Escalation;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Namespaces;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that validate a write or hand it to webhooks. */
final class Checks {
    /** Leaves room for a list or an event around an object, within the 1,000 levels that the JSON writer allows. */
    private static final int MAX_DEPTH = 900;

    private Checks() {}

    static Tree nestingIsBounded(Write write, Tree object) {
        if (isDeeperThan(MAX_DEPTH, object)) {
            throw Failure.badRequest("the object is nested more than " + MAX_DEPTH + " levels deep");
        }
        return object;
    }

    private static boolean isDeeperThan(int levels, @Nullable Object value) {
        int size = value instanceof Tree tree ? tree.size() : value instanceof TreeList list ? list.size() : 0;
        for (int i = 0; i < size; i++) {
            Object part = value instanceof Tree tree ? tree.valueAt(i) : ((List<?>) requireNonNull(value)).get(i);
            if (levels == 0 || isDeeperThan(levels - 1, part)) {
                return true;
            }
        }
        return false;
    }

    static Tree namespaceIsOpen(Write write, Tree object) {
        Target target = write.call().target();
        if (target.namespace().isEmpty()) {
            return object;
        }
        Tree namespace = write.backend().store().get(Key.of(BuiltinKinds.NAMESPACE.shelf(), "", target.namespace()));
        if (namespace == null) {
            throw Failure.notFound(BuiltinKinds.NAMESPACE.names().resource(), target.namespace());
        }
        if (Namespaces.isTerminating(namespace)) {
            String name = object.string("metadata", object.at("metadata", "name") == null ? "generateName" : "name");
            throw Failure.forbidden(
                            target.resource(),
                            name,
                            "unable to create new content in namespace " + target.namespace()
                                    + " because it is being terminated")
                    .withCauses(List.of(Failure.cause(
                            "NamespaceTerminating",
                            "namespace " + target.namespace() + " is being terminated",
                            "metadata.namespace")));
        }
        return object;
    }

    static Tree definitionIsOpen(Write write, Tree object) {
        if (write.backend().isBeingUndefined(write.kind())) {
            throw Failure.forbidden(
                    write.call().target().resource(),
                    object.string("metadata", "name"),
                    "create not allowed while custom resource definition is terminating");
        }
        return object;
    }

    static Tree noEscalation(Write write, Tree object) {
        Escalation.prevent(write.backend().rbac(), write.call().user(), write.kind(), object, write.old());
        return object;
    }

    static Tree mutatingWebhooks(Write write, Tree object) {
        Tree mutated = write.backend()
                .admission()
                .mutate(write.review(object), write.call().reach());
        if (mutated.equals(object)) {
            return object;
        }
        Decoded decoded = write.kind().schema().decode(mutated);
        if (!decoded.malformed().isEmpty()) {
            throw Failure.internal(
                    "a webhook returned a malformed object: " + FieldError.summarize(decoded.malformed()));
        }
        return Decoding.inNamespace(write.call().target(), decoded.object());
    }

    static Tree validatingWebhooks(Write write, Tree object) {
        write.backend().admission().validate(write.review(object), write.call().reach());
        return object;
    }

    /** Validates an object. The basic rules for metadata apply to every kind, in addition to the kind's own rules. */
    static Tree validation(Write write, Tree object) {
        Tree old = write.old();
        Tree metadata = object.tree("metadata");
        Verdict verdict =
                write.kind().validate(object, old, write.call().target().subresource());
        List<FieldError> errors = new ArrayList<>();
        if (old != null || verdict.errors().isEmpty()) {
            errors.addAll(ObjectMetaRules.check(
                    metadata, ObjectMetaRules.METADATA, write.kind().has(Kind.Trait.NAMESPACED), Names::pathSegment));
        }
        if (old != null) {
            errors.addAll(ObjectMetaRules.checkUpdate(metadata, old.tree("metadata")));
        }
        errors.addAll(verdict.errors());
        write.call().warnings().addAll(verdict.warnings());
        if (!errors.isEmpty()) {
            String apiVersion = object.string("apiVersion");
            String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
            throw Failure.invalid(new GroupName(group, object.string("kind")), metadata.string("name"), errors);
        }
        if (!verdict.skippedRules().isEmpty()) {
            Verdict.SkippedRule skipped = verdict.skippedRules().get(0);
            throw Failure.notImplemented("the CEL in rule " + GoText.quote(skipped.rule()) + ": " + skipped.reason());
        }
        return object;
    }
}
