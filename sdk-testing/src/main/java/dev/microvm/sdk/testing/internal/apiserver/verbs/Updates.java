package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.testing.internal.apiserver.auth.Right;
import dev.microvm.sdk.testing.internal.apiserver.fields.FieldManager;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The verb {@code update}, and the loop under every other change to an object. */
public final class Updates {
    private static final List<Write.Step> STEPS = List.of(
            Checks::nestingIsBounded,
            Checks::mutatingWebhooks,
            Checks::noEscalation,
            Metadata::dropRepeatedOwners,
            Updates::versionIsCurrent,
            Metadata::keepUnwritable,
            Metadata::keepServerFields,
            Updates::prepareKind,
            Metadata::countGeneration,
            Checks::validation,
            Checks::validatingWebhooks);

    private Updates() {}

    public static Written replace(Backend backend, Call call, Body body) {
        Target target = call.target();
        Tree object = Decoding.atTarget(target, Decoding.ofBody(call, body));
        boolean mayCreate = target.kind().has(Kind.Trait.CREATE_ON_UPDATE)
                && target.subresource().isEmpty();
        return attempt(backend, call, mayCreate, live -> {
            requireUid(target, object.string("metadata", "uid"), live.string("metadata", "uid"));
            return call.fieldManager(false, backend.now()).update(live, object);
        });
    }

    /** Changes an object that exists. The function runs again if another write comes first. */
    public static Written edit(Backend backend, Call call, UnaryOperator<Tree> change) {
        return attempt(
                backend,
                call,
                false,
                live -> call.fieldManager(false, backend.now()).update(live, change.apply(live)));
    }

    /**
     * Stores what a function makes of the live object, retrying until there is no concurrent write.
     *
     * @param mayCreate whether to start from a blank object if there is none
     */
    static Written attempt(Backend backend, Call call, boolean mayCreate, UnaryOperator<Tree> change) {
        Written written = null;
        while (written == null) {
            Tree stored = backend.store().get(call.target().key());
            if (stored != null) {
                Tree live = call.kind().present(stored);
                written = store(backend, call, stored, new Write(backend, call, live).run(STEPS, change.apply(live)));
            } else if (mayCreate) {
                Target target = call.target();
                backend.rbac()
                        .require(
                                call.user(),
                                Right.toResource(
                                        "create",
                                        target.resource().group(),
                                        target.resource().name(),
                                        "",
                                        target.name()),
                                target.namespace());
                written = Creates.insert(
                        backend,
                        call,
                        Creates.admit(backend, call, change.apply(call.kind().blank())));
            } else {
                throw call.target().notFound();
            }
        }
        return written;
    }

    static void requireUid(Target target, String wanted, String actual) {
        if (!wanted.isEmpty() && !wanted.equals(actual)) {
            String group =
                    target.kind().has(Kind.Trait.CUSTOM) ? target.resource().group() + "/" : "";
            throw Failure.conflict(
                    target.resource(),
                    target.name(),
                    "StorageError: invalid object, Code: 4, Key: /registry/" + group
                            + target.resource().name() + "/" + target.key().path()
                            + ", ResourceVersion: 0, AdditionalErrorMsg: " + preconditionFailed("UID", wanted, actual));
        }
    }

    static String preconditionFailed(String field, Object wanted, String actual) {
        return "Precondition failed: " + field + " in precondition: " + wanted + ", " + field + " in object meta: "
                + actual;
    }

    private static @Nullable Written store(Backend backend, Call call, Tree stored, Tree object) {
        Kind kind = call.kind();

        Tree next = kind.toStored(object);
        if (FieldManager.differOnlyInTimes(next, stored)) {
            return new Written(kind.present(stored), false);
        }
        if (call.dryRun()) {
            return new Written(kind.present(next), false);
        }
        boolean released = Metadata.isDeleting(stored) && !Deletes.isHeld(kind, next);
        Change change = backend.store().swap(call.target().key(), stored, released ? null : next);
        return change == null ? null : new Written(kind.present(change.after() == null ? next : change.after()), false);
    }

    private static Tree versionIsCurrent(Write write, Tree object) {
        Target target = write.call().target();
        String version = object.string("metadata", "resourceVersion");
        if (version.equals(write.live().string("metadata", "resourceVersion"))) {
            return object;
        }
        if (!version.matches("\\d*")) {
            throw Failure.unclassified("strconv.ParseUint: parsing " + GoText.quote(version) + ": invalid syntax");
        }
        if (!version.matches("0*")) {
            throw Failure.conflict(
                    target.resource(),
                    target.name(),
                    "the object has been modified; please apply your changes to the latest version and try again");
        }
        if (!target.kind().has(Kind.Trait.UNCONDITIONAL_UPDATE)) {
            FieldPath path = FieldPath.of("metadata", "resourceVersion");
            throw Failure.invalid(
                    target.resource(),
                    target.name(),
                    List.of(FieldError.invalid(path, 0L, "must be specified for an update")));
        }
        return object;
    }

    private static Tree prepareKind(Write write, Tree object) {
        return write.call().target().subresource().isEmpty() ? write.kind().prepare(object, write.old()) : object;
    }
}
