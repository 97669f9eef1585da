package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Objects;
import java.util.Optional;

/**
 * Common states to wait for, in objects of any kind. None of them trusts a status or a condition whose {@code
 * observedGeneration} is behind the object's generation.
 */
public final class Conditions {
    private Conditions() {}

    /** Returns a condition that any existing object meets. */
    public static <T extends Resource> WaitCondition<T> exists() {
        return WaitCondition.of("exist", object -> true);
    }

    /**
     * Returns a condition that is met when the object's {@code Ready} condition is true or, if it has none, when
     * {@code status.ready} is true. The wait fails if the object's phase or microVM has failed, or if it has a
     * {@code failureReason}.
     */
    public static <T extends Resource> WaitCondition<T> ready() {
        return failWhenObjectFails(WaitCondition.of("be ready", object -> {
            Tree tree = Tree.from(object.toTree());
            return condition(tree, "Ready").isPresent()
                    ? holds(tree, "Ready")
                    : currentStatus(tree).isTrue("ready");
        }));
    }

    /**
     * Returns a condition that is met when the entry of this type in {@code status.conditions} has the status
     * {@code True}.
     */
    public static <T extends Resource> WaitCondition<T> isTrue(String type) {
        Objects.requireNonNull(type, "type");
        return WaitCondition.of("have the condition " + type, object -> holds(Tree.from(object.toTree()), type));
    }

    /**
     * Returns a condition that is met when {@code status.phase} has this value. It fails in the same cases as
     * {@link #ready()}.
     */
    public static <T extends Resource> WaitCondition<T> phase(String phase) {
        Objects.requireNonNull(phase, "phase");
        return failWhenObjectFails(WaitCondition.of(
                "be " + phase, object -> statusText(object, "phase").equals(phase)));
    }

    private static <T extends Resource> WaitCondition<T> failWhenObjectFails(WaitCondition<T> condition) {
        return condition
                .failWhen(
                        "its microVM has failed",
                        object -> statusText(object, "vmState").equals("failed"))
                .failWhen(
                        "it has failed",
                        object -> statusText(object, "phase").equals("Failed")
                                || !statusText(object, "failureReason").isEmpty());
    }

    private static String statusText(Resource object, String field) {
        return currentStatus(Tree.from(object.toTree())).string(field);
    }

    private static boolean holds(Tree object, String type) {
        return isCurrent(object.tree("status"), object)
                && condition(object, type)
                        .filter(condition -> isCurrent(condition, object)
                                && condition.string("status").equals("True"))
                        .isPresent();
    }

    private static Optional<Tree> condition(Tree object, String type) {
        return object.trees("status", "conditions").stream()
                .filter(condition -> condition.string("type").equals(type))
                .findFirst();
    }

    private static Tree currentStatus(Tree object) {
        return isCurrent(object.tree("status"), object) ? object.tree("status") : Tree.EMPTY;
    }

    private static boolean isCurrent(Tree report, Tree object) {
        return report.integer("observedGeneration").orElse(Long.MAX_VALUE)
                >= object.integer("metadata", "generation").orElse(0);
    }
}
