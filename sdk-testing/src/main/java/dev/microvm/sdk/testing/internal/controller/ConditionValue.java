package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Optional;

/** The content of a condition in Cluster API's newer form, which has a reason whatever its status. */
public record ConditionValue(String status, String reason, String message) {
    static final String TRUE = "True";
    static final String FALSE = "False";
    static final String UNKNOWN = "Unknown";

    public static ConditionValue isTrue(String reason) {
        return new ConditionValue(TRUE, reason, "");
    }

    public static ConditionValue isFalse(String reason, String message) {
        return new ConditionValue(FALSE, reason, message);
    }

    public static ConditionValue unknown(String reason, String message) {
        return new ConditionValue(UNKNOWN, reason, message);
    }

    /** Returns a condition whose reason is a word such as {@code Ready}, or that word with {@code Not} in front. */
    public static ConditionValue whether(boolean holds, String word) {
        return holds ? isTrue(word) : isFalse("Not" + word, "");
    }

    /** Returns a condition that an object has. */
    public static Optional<ConditionValue> of(CapiObject object, String type) {
        Tree found = object.condition(type);
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new ConditionValue(found.string("status"), found.string("reason"), found.string("message")));
    }

    /** Tells whether an object has a condition, and it is False. */
    public static boolean fails(CapiObject object, String type) {
        return object.condition(type).string("status").equals(FALSE);
    }

    public boolean holds() {
        return status.equals(TRUE);
    }

    public boolean fails() {
        return status.equals(FALSE);
    }

    public ConditionValue withMessage(String text) {
        return new ConditionValue(status, reason, text);
    }
}
