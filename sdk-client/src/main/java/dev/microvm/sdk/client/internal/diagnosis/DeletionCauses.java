package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks at the objects that are being deleted, and at what each waits for. */
record DeletionCauses(Inquiry inquiry, ClusterFacts facts) {
    /** A drain has no time limit, but one that takes longer than this is usually blocked. */
    private static final Duration USUAL_DELETION = Duration.ofMinutes(10);

    private static final Duration USUAL_ANSWER = Duration.ofMinutes(1);

    void held() {
        List<CapiObject> held = new ArrayList<>(facts.objects());
        held.removeIf(object -> !object.isDeleting() || object.finalizers().isEmpty());
        if (held.stream().filter(this::hasSilentHost).map(this::sign).anyMatch(Sign::stuck)) {
            // The other objects are only waiting for the ones that are kept here.
            held.removeIf(
                    object -> !hasSilentHost(object) && !Member.createWasAttempted(object) && !isDraining(object));
        }
        // Owners wait for their dependents, so list the innermost objects first, and draining Machines
        // before all others.
        Collections.reverse(held);
        held.sort(Comparator.comparing(object -> !isDraining(object)));
        String nextSteps = held.stream()
                .flatMap(object -> nextStep(object).stream())
                .distinct()
                .collect(Collectors.joining(" "));
        inquiry.report(
                CauseCode.DELETION_HELD,
                "Objects are being deleted, and finalizers hold them.",
                held.stream().map(this::sign).toList(),
                nextSteps.isEmpty()
                        ? "If this lasts, check what the first of them waits for, and that its controller runs."
                        : nextSteps);
    }

    /**
     * Tells whether a MicrovmMachine's host has not answered the deletion. The provider changes the condition as soon
     * as the host answers its first call.
     */
    private boolean hasSilentHost(CapiObject object) {
        return object.is(Kind.MICROVM_MACHINE)
                && object.finalizers().contains(Keys.MICROVM_FINALIZER)
                && Member.hostOf(object).isPresent()
                && !Condition.of(object, "MicrovmReady").hasReason("MicrovmDeleting");
    }

    private Sign sign(CapiObject object) {
        if (Member.createWasAttempted(object)) {
            return Inquiry.certain(object + " never got a microVM, and the provider then keeps its finalizer for ever");
        }
        if (hasSilentHost(object)) {
            return inquiry.waiting(
                    "The host " + Member.hostOf(object).orElseThrow() + " has not confirmed the deletion of " + object,
                    object.deletingSince(),
                    USUAL_ANSWER);
        }
        return inquiry.waiting(
                object + " is held by " + String.join(", ", object.finalizers())
                        + stage(object).map(stage -> ": " + stage.explanation()).orElse(""),
                object.deletingSince(),
                USUAL_DELETION);
    }

    /**
     * Returns the condition that shows a deletion's progress. Until its controller has seen the deletion, an object
     * still reports that it is not deleting.
     */
    private static Optional<Condition> stage(CapiObject object) {
        return Optional.of(Condition.of(object, "Deleting"))
                .filter(Condition::isTrue)
                .or(() -> Optional.of(new MachineView(object).drain()).filter(Condition::isFalse));
    }

    private static boolean isDraining(CapiObject object) {
        return stage(object)
                .filter(stage -> stage.reason().startsWith("Draining"))
                .isPresent();
    }

    private static Optional<String> nextStep(CapiObject object) {
        if (Member.createWasAttempted(object)) {
            return Optional.of("Call releaseMachinesWithoutMicrovm(), which lets just those machines go.");
        }
        if (object.is(Kind.MICROVM_MACHINE)) {
            return Optional.of(Member.hostOf(object)
                    .map(host -> "Check that " + host
                            + " can be reached. If it is gone for good, call hosts().abandon(\"" + host + "\").")
                    .orElse("Check that the hosts can be reached."));
        }
        if (!isDraining(object)) {
            return Optional.empty();
        }
        return Optional.of(
                stage(object).orElseThrow().message().contains("disruption budget")
                        ? "A disruption budget blocks the drain. Make room for its Pods on other Nodes, or relax the budget."
                        : "A drain waits for the Node's Pods to go. Look at them with the cluster's kubeconfig.");
    }
}
