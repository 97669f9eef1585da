package dev.microvm.sdk.client.internal.rest;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.watch.Informers;
import dev.microvm.sdk.client.internal.watch.Waiter;
import dev.microvm.sdk.client.resource.WaitCondition;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One wait for one named object. */
final class ObjectWait {
    private final Informers informers;
    private final Scope scope;
    private final String name;

    /** The first object seen under the name. One with another UID is another object. */
    private @Nullable String uid;

    ObjectWait(Informers informers, Scope scope, String name) {
        scope.requireOneObject(name);
        this.informers = informers;
        this.scope = scope;
        this.name = name;
    }

    <T extends Resource> T until(ResourceType<T> type, WaitCondition<? super T> condition, Duration timeout) {
        String goal = scope.subject(name) + " to " + condition.description();
        try (Waiter waiter = new Waiter(informers, Deadline.after(timeout), "waiting for " + goal)) {
            Waiter.View view = view(waiter);
            return waiter.until(() -> judge(view, type, condition, goal))
                    .orElseThrow(() -> waiter.timedOut(summary(view)));
        }
    }

    private <T extends Resource> Optional<T> judge(
            Waiter.View view, ResourceType<T> type, WaitCondition<? super T> condition, String goal) {
        Optional<T> seen = original(view).map(type::fromTree);
        if (seen.filter(condition::isMetBy).isPresent()) {
            return seen;
        }
        if (seen.isEmpty() && uid != null) {
            throw new WaitFailedException("Gave up waiting for " + goal + ": it was deleted");
        }
        seen.flatMap(condition::failureOf).ifPresent(why -> {
            throw new WaitFailedException("Gave up waiting for " + goal + ": " + why + "; last seen: " + summary(view));
        });
        return Optional.empty();
    }

    void untilDeleted(Duration timeout) {
        try (Waiter waiter = new Waiter(
                informers, Deadline.after(timeout), "waiting for " + scope.subject(name) + " to be deleted")) {
            Waiter.View view = view(waiter);
            if (waiter.until(() -> original(view).isEmpty() ? Optional.of(true) : Optional.empty())
                    .isEmpty()) {
                throw waiter.timedOut(original(view).map(ObjectWait::whatHolds).orElse("it has just gone"));
            }
        }
    }

    private Waiter.View view(Waiter waiter) {
        return waiter.view(
                scope,
                scope.named(name),
                object -> object.string("metadata", "name").equals(name));
    }

    private Optional<Tree> original(Waiter.View view) {
        Optional<Tree> found = view.objects().stream().findFirst();
        if (uid == null && found.isPresent()) {
            uid = found.get().string("metadata", "uid");
        }
        return found.filter(object -> object.string("metadata", "uid").equals(uid));
    }

    private static String whatHolds(Tree object) {
        return object.string("metadata", "deletionTimestamp").isEmpty()
                ? "nobody has asked to delete it"
                : "finalizers=" + object.strings("metadata", "finalizers");
    }

    /** Shows only the status, which unlike the rest of an object holds no secrets. */
    private String summary(Waiter.View view) {
        Optional<Tree> object = original(view);
        if (object.isEmpty()) {
            return "it does not exist";
        }
        Tree status = object.get().tree("status");
        List<String> parts = new ArrayList<>();
        status.forEach((key, value) -> {
            if (!(value instanceof Tree || value instanceof List)) {
                parts.add(key + "=" + value);
            }
        });
        for (Tree condition : status.trees("conditions")) {
            String reason = condition.string("reason");
            parts.add(condition.string("type") + "=" + condition.string("status")
                    + (reason.isEmpty() ? "" : " (" + reason + ")"));
        }
        return parts.isEmpty() ? "no status" : String.join(", ", parts);
    }
}
