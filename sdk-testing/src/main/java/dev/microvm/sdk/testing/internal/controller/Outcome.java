package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.Optional;

/** The content of a condition in Cluster API's older form. It holds exactly when it has no reason. */
public record Outcome(String severity, String reason, String message) {
    public static final Outcome FINE = new Outcome("", "", "");

    public static Outcome waiting(String reason) {
        return new Outcome("Info", reason, "");
    }

    public static Outcome warning(String reason, String message) {
        return new Outcome("Warning", reason, message);
    }

    public static Outcome error(String reason, String message) {
        return new Outcome("Error", reason, message);
    }

    /** Returns what an object's own {@code Ready} says, or {@code otherwise} if it has no such condition yet. */
    public static Outcome readinessOf(Optional<CapiObject> object, Outcome otherwise) {
        Tree ready = object.map(found -> found.legacyCondition("Ready")).orElse(Tree.EMPTY);
        if (ready.string("status").equals("True")) {
            return FINE;
        }
        return ready.string("reason").isEmpty()
                ? otherwise
                : new Outcome(ready.string("severity"), ready.string("reason"), ready.string("message"));
    }

    public boolean holds() {
        return reason.isEmpty();
    }

    /** Returns this if it is a failure, and {@code next} otherwise. */
    public Outcome and(Outcome next) {
        return holds() ? next : this;
    }

    /** Returns this failure, unless {@code fine}. */
    public Outcome unless(boolean fine) {
        return fine ? FINE : this;
    }

    public Outcome withMessage(String text) {
        return holds() ? this : new Outcome(severity, reason, text);
    }
}
