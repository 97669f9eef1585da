package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Optional;
import java.util.stream.Stream;

/** The content of a condition in Cluster API's older form. One that holds has no severity, reason or message. */
public record Outcome(String status, String severity, String reason, String message) {
    public static final Outcome FINE = new Outcome(ConditionValue.TRUE, "", "", "");

    public static Outcome waiting(String reason) {
        return new Outcome(ConditionValue.FALSE, "Info", reason, "");
    }

    public static Outcome warning(String reason, String message) {
        return new Outcome(ConditionValue.FALSE, "Warning", reason, message);
    }

    public static Outcome error(String reason, String message) {
        return new Outcome(ConditionValue.FALSE, "Error", reason, message);
    }

    public static Outcome unknown(String reason, String message) {
        return new Outcome(ConditionValue.UNKNOWN, "", reason, message);
    }

    /** Returns a condition that an object has. */
    public static Optional<Outcome> of(CapiObject object, String type) {
        Tree found = object.legacyCondition(type);
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(new Outcome(
                        found.string("status"),
                        found.string("severity"),
                        found.string("reason"),
                        found.string("message")));
    }

    /** Returns what an object's own {@code Ready} says, or {@code otherwise} if it has no such condition yet. */
    public static Outcome readinessOf(Optional<CapiObject> object, Outcome otherwise) {
        return object.flatMap(found -> of(found, "Ready")).orElse(otherwise);
    }

    /** Returns the most severe of those conditions that an object has, and among equals the first. */
    public static Outcome gravestOf(CapiObject object, String... types) {
        return Stream.of(types)
                .flatMap(type -> of(object, type).stream())
                .reduce(Outcome::graver)
                .orElse(FINE);
    }

    public boolean holds() {
        return status.equals(ConditionValue.TRUE);
    }

    public boolean fails() {
        return status.equals(ConditionValue.FALSE);
    }

    /** Returns this if it is a failure, and {@code next} otherwise. */
    public Outcome and(Outcome next) {
        return holds() ? next : this;
    }

    /** Returns the more severe of the two, as a summary would show it. This one wins a tie. */
    public Outcome graver(Outcome other) {
        return other.severityRank() > severityRank() ? other : this;
    }

    /** Returns this failure, unless {@code fine}. */
    public Outcome unless(boolean fine) {
        return fine ? FINE : this;
    }

    public Outcome withMessage(String text) {
        return holds() ? this : new Outcome(status, severity, reason, text);
    }

    /** Returns this as the owner of a Machine reports it, with the Machine's name in the reason. */
    public Outcome at(CapiObject machine) {
        return holds() ? this : new Outcome(status, severity, reason + " @ Machine/" + machine.name(), message);
    }

    /** Returns this in the newer form, as Cluster API mirrors the {@code Ready} of a provider's object. */
    public ConditionValue mirrored() {
        return new ConditionValue(status, holds() ? "Ready" : reason, message);
    }

    /** Ranks conditions for the older summaries, in which one that is true hides one that is unknown. */
    private int severityRank() {
        if (!fails()) {
            return holds() ? 1 : 0;
        }
        return switch (severity) {
            case "Error" -> 4;
            case "Warning" -> 3;
            default -> 2;
        };
    }
}
