package dev.microvm.sdk.testing.internal.apiserver.verbs;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code create}. */
public final class Creates {
    private static final List<Write.Step> STEPS = List.of(
            Checks::nestingIsBounded,
            Checks::definitionIsOpen,
            Checks::namespaceIsOpen,
            Checks::mutatingWebhooks,
            Checks::noEscalation,
            Metadata::dropRepeatedOwners,
            Metadata::assignIdentity,
            Metadata::generateName,
            Metadata::keepUnwritable,
            (write, object) -> write.kind().prepare(object, null),
            Creates::recordRequester,
            Checks::validation,
            Checks::validatingWebhooks);

    private Creates() {}

    public static Written create(Backend backend, Call call, Body body) {
        Tree object = Metadata.withoutServerFields(Decoding.inNamespace(call.target(), Decoding.ofBody(call, body)));
        Tree admitted = admit(
                backend,
                call,
                call.fieldManager(false, backend.now()).update(call.kind().blank(), object));
        if (!call.dryRun() && admitted.string("metadata", "resourceVersion").matches("0*[1-9]\\d*")) {
            throw Failure.unclassified("resourceVersion should not be set on objects to be created");
        }
        Written written = insert(backend, call, admitted);
        if (written != null) {
            return written;
        }
        Target target = Target.of(call.kind(), admitted);
        Tree existing = backend.store().get(target.key());
        throw Failure.alreadyExists(target.resource(), target.name())
                .withPrefix(existing != null && Metadata.isDeleting(existing) ? "object is being deleted: " : "");
    }

    private static Tree recordRequester(Write write, Tree object) {
        return write.kind().equals(BuiltinKinds.SIGNING_REQUEST)
                ? object.with(
                        "spec",
                        object.tree("spec").without("uid").without("extra").toBuilder()
                                .putAll(write.call().user().info())
                                .build())
                : object;
    }

    /** Runs the steps on an object whose fields already have their owners. */
    static Tree admit(Backend backend, Call call, Tree object) {
        return new Write(backend, call, null).run(STEPS, object);
    }

    /** Stores an object that was admitted. Returns null if its name is taken. */
    static @Nullable Written insert(Backend backend, Call call, Tree object) {
        Kind kind = call.kind();
        Key key = Target.of(kind, object).key();
        Tree stored = kind.toStored(Store.stamp(object, 0));
        if (call.dryRun()) {
            Tree shown = kind.present(stored).without("metadata", "resourceVersion");
            String given = object.string("metadata", "resourceVersion");
            Written written =
                    new Written(given.isEmpty() ? shown : shown.withAt(given, "metadata", "resourceVersion"), true);
            return backend.store().get(key) == null ? written : null;
        }
        Change change = backend.store().swap(key, null, stored);
        return change == null ? null : new Written(kind.present(requireNonNull(change.after())), true);
    }
}
