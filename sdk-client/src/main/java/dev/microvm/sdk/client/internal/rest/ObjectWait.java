package dev.microvm.sdk.client.internal.rest;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.watch.Grouping;
import dev.microvm.sdk.client.internal.watch.Informers;
import dev.microvm.sdk.client.internal.watch.Selection;
import dev.microvm.sdk.client.internal.watch.Waiter;
import dev.microvm.sdk.client.resource.WaitCondition;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One wait for one named object. */
final class ObjectWait {
    private static final Grouping BY_NAME = new Grouping() {
        @Override
        public String groupOf(Tree object) {
            return object.string("metadata", "name");
        }

        @Override
        public List<Scope> narrow(Scope scope, String name) {
            return List.of(scope.named(name));
        }
    };

    private final Informers informers;
    private final Scope scope;
    private final String name;

    /** The UID of the first object seen under the name. A different UID means that the name was reused. */
    private @Nullable String uid;

    private Optional<Tree> latest = Optional.empty();
    private boolean hasLooked;

    ObjectWait(Informers informers, Scope scope, String name) {
        scope.requireOneObject(name);
        this.informers = informers;
        this.scope = scope;
        this.name = name;
    }

    <T extends Resource> T until(ResourceType<T> type, WaitCondition<? super T> condition, Duration timeout) {
        String goal = scope.subject(name) + " to " + condition.description();
        return await(goal, timeout, () -> judge(type, condition, goal), this::summary);
    }

    private <T extends Resource> Optional<T> judge(
            ResourceType<T> type, WaitCondition<? super T> condition, String goal) {
        Optional<T> seen = latest.map(type::fromTree);
        if (seen.filter(condition::isMetBy).isPresent()) {
            return seen;
        }
        if (seen.isEmpty() && uid != null) {
            throw new WaitFailedException("Gave up waiting for " + goal + ": it was deleted");
        }
        seen.flatMap(condition::failureOf).ifPresent(why -> {
            throw new WaitFailedException("Gave up waiting for " + goal + ": " + why + "; last seen: " + summary());
        });
        return Optional.empty();
    }

    void untilDeleted(Duration timeout) {
        await(
                scope.subject(name) + " to be deleted",
                timeout,
                () -> latest.isEmpty() ? Optional.of(true) : Optional.empty(),
                () -> whatHolds(latest.orElseThrow()));
    }

    private <R> R await(String goal, Duration timeout, Supplier<Optional<R>> judge, Supplier<String> lastSeen) {
        Deadline deadline = Deadline.after(timeout);
        Waiter waiter = new Waiter(informers, deadline, "waiting for " + goal);
        Selection selection = new Selection(
                new Scope(scope.type().unstructured(), scope.namespace(), scope.labels(), scope.fields()),
                BY_NAME,
                name);
        return waiter.await(new Waiter.Goal<>() {
            @Override
            public Optional<R> check() {
                see(waiter.objects(selection).stream().findFirst());
                return judge.get();
            }

            @Override
            public RuntimeException timedOut(@Nullable MicrovmException outage) {
                return new WaitTimeoutException(
                        deadline.timedOut("waiting for " + goal)
                                + (hasLooked ? "; last seen: " + lastSeen.get() : "")
                                + (outage == null ? "" : ". " + outage.getMessage()),
                        outage);
            }
        });
    }

    private void see(Optional<Tree> found) {
        if (uid == null && found.isPresent()) {
            uid = found.get().string("metadata", "uid");
        }
        latest = found.filter(object -> object.string("metadata", "uid").equals(uid));
        hasLooked = true;
    }

    private static String whatHolds(Tree object) {
        return object.string("metadata", "deletionTimestamp").isEmpty()
                ? "nobody has asked to delete it"
                : "finalizers=" + object.strings("metadata", "finalizers");
    }

    /** Summarizes only the status, which unlike the rest of an object holds no secrets. */
    private String summary() {
        if (latest.isEmpty()) {
            return "it does not exist";
        }
        Tree status = latest.get().tree("status");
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
