package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The verbs {@code delete} and {@code deletecollection}. */
public final class Deletes {
    /** Holds a CRD until its objects are gone. */
    public static final String CRD_FINALIZER = "customresourcecleanup.apiextensions.k8s.io";

    private static final Set<String> IMMORTAL_NAMESPACES = Set.of("default", "kube-system", "kube-public");

    /** An object as the delete left it or last saw it, and whether it is gone. */
    public record Outcome(Tree object, boolean gone) {}

    private Deletes() {}

    public static Outcome delete(Backend backend, Call call, Deletion deletion) {
        Target target = call.target();
        Kind kind = target.kind();
        if (kind.equals(BuiltinKinds.NAMESPACE) && IMMORTAL_NAMESPACES.contains(target.name())) {
            throw Failure.forbidden(target.resource(), target.name(), "this namespace may not be deleted");
        }
        while (true) {
            Tree stored = backend.store().get(target.key());
            if (stored == null) {
                throw target.notFound();
            }
            Tree live = kind.present(stored);
            checkPreconditions(target, live, deletion.preconditions());
            backend.admission().validate(call.review("delete", live, live), call.reach());
            Tree marked = mark(kind, withPolicy(kind, live, deletion.policy()), backend.now());
            boolean gone = !isHeld(kind, marked);
            if (call.dryRun() || (!gone && marked.equals(live))) {
                return new Outcome(gone ? live : marked, gone);
            }
            // Marking works on the stored form, since the version of the request may show less of the object.
            Tree next = gone
                    ? null
                    : kind.has(Kind.Trait.CUSTOM)
                            ? stored.with("metadata", marked.tree("metadata").sorted())
                            : kind.toStored(marked);
            Change change = backend.store().swap(target.key(), stored, next);
            if (change != null) {
                return new Outcome(gone ? live : Store.stamp(marked, change.version()), gone);
            }
        }
    }

    /** Deletes what a list finds, and returns that list. */
    public static Listing deleteAll(Backend backend, Call call, Selection selection, Deletion deletion) {
        Listing listing = Reads.list(backend, call.target(), selection);
        for (Tree object : listing.objects()) {
            try {
                delete(backend, call.on(Target.of(call.kind(), object)), deletion);
            } catch (Failure e) {
                if (e.code() != 404) {
                    throw e;
                }
            }
        }
        return listing;
    }

    /** Tells whether anything still blocks the removal of an object. */
    static boolean isHeld(Kind kind, Tree object) {
        return !Metadata.finalizers(object).isEmpty()
                || (kind.equals(BuiltinKinds.NAMESPACE)
                        && !object.list("spec", "finalizers").isEmpty());
    }

    private static void checkPreconditions(Target target, Tree object, Tree preconditions) {
        check(target, "UID", preconditions.get("uid"), object.string("metadata", "uid"), "deleted and then recreated");
        check(
                target,
                "ResourceVersion",
                preconditions.get("resourceVersion"),
                object.string("metadata", "resourceVersion"),
                "modified");
    }

    private static void check(Target target, String field, @Nullable Object wanted, String actual, String guess) {
        if (wanted != null && !wanted.equals(actual)) {
            if (target.kind().equals(BuiltinKinds.NAMESPACE) || target.kind().equals(BuiltinKinds.CRD)) {
                throw Failure.conflict(
                        target.resource(), target.name(), Updates.preconditionFailed(field, wanted, actual));
            }
            throw Failure.conflict(
                    target.kind().names().groupKind(),
                    target.name(),
                    "the " + field + " in the precondition (" + wanted + ") does not match the " + field
                            + " in record (" + actual + "). The object might have been " + guess);
        }
    }

    /** The policy reaches the garbage collector as a finalizer. */
    private static Tree withPolicy(Kind kind, Tree object, String policy) {
        if (policy.isEmpty() || kind.equals(BuiltinKinds.EVENT)) {
            return object;
        }
        Set<String> finalizers = new LinkedHashSet<>(Metadata.finalizers(object));
        Map.of("Orphan", ObjectMetaRules.ORPHAN, "Foreground", ObjectMetaRules.FOREGROUND_DELETION)
                .forEach((name, finalizer) -> {
                    if (name.equals(policy)) {
                        finalizers.add(finalizer);
                    } else {
                        finalizers.remove(finalizer);
                    }
                });
        return Metadata.withList(object, "finalizers", finalizers);
    }

    private static Tree mark(Kind kind, Tree object, String now) {
        if (Metadata.isDeleting(object)) {
            return object;
        }
        Tree marked = object.withAt(now, "metadata", "deletionTimestamp");
        if (kind.equals(BuiltinKinds.NAMESPACE)) {
            return marked.withAt("Terminating", "status", "phase");
        }
        if (kind.equals(BuiltinKinds.CRD)) {
            Set<String> finalizers = new LinkedHashSet<>(Metadata.finalizers(object));
            finalizers.add(CRD_FINALIZER);
            String message = "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon";
            return new Condition("Terminating", true, "InstanceDeletionPending", message)
                    .setOn(Metadata.withList(marked, "finalizers", finalizers), now);
        }
        return Metadata.nextGeneration(marked).withAt(0L, "metadata", "deletionGracePeriodSeconds");
    }
}
