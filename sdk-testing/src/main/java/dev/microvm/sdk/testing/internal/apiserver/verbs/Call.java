package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.admission.Review;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
import dev.microvm.sdk.testing.internal.apiserver.fields.FieldManager;
import dev.microvm.sdk.testing.internal.apiserver.fields.Manager;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One write, with its options.
 *
 * @param manager who is to own the fields that it sets
 * @param fieldValidation {@code Ignore}, {@code Strict}, or anything else to warn
 * @param warnings takes warnings for the client
 */
public record Call(
        Target target,
        User user,
        String manager,
        boolean dryRun,
        String fieldValidation,
        Reach reach,
        Set<String> warnings) {
    /** Makes a write by one of the server's own controllers, which no webhook sees. */
    public static Call internal(Target target, String manager) {
        return new Call(target, User.ADMIN, manager, false, "Ignore", Reach.FAILS_OPEN, new HashSet<>());
    }

    public Call on(Target other) {
        return new Call(other, user, manager, dryRun, fieldValidation, reach, warnings);
    }

    Kind kind() {
        return target.kind();
    }

    Review review(String verb, Tree object, @Nullable Tree old) {
        return new Review(verb, kind(), target.subresource(), object, old, dryRun, warnings);
    }

    FieldManager fieldManager(boolean applies, String now) {
        Manager writer = new Manager(manager, applies, kind().names().apiVersion(), target.subresource());
        return new FieldManager(kind().schema().root(), writer, target::canOwn, now);
    }
}
