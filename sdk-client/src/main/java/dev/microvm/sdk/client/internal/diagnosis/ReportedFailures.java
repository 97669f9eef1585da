package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Quotes each failure that an object of the cluster reports and that no other check has explained. */
final class ReportedFailures {
    /** Controllers retry, and most failures are transient. */
    private static final Duration USUAL_RETRY = Duration.ofMinutes(2);

    private static final Duration USUAL_POD_START = Duration.ofMinutes(5);

    /** These condition types only summarize others. They lag behind those, and some stay False in a healthy cluster. */
    private static final Pattern SUMMARY = Pattern.compile(
            "(Bootstrap|BootstrapConfig|Infrastructure|ControlPlane|MachineSet|.*Machines)?Ready|(ControlPlane|Workers)?Available");

    /** The condition types for which False is a problem, unlike {@code Paused} or {@code ScalingUp}. */
    private static final Pattern GOOD_IF_TRUE =
            Pattern.compile(".*(Healthy|Available|Succeeded|Allowed|Reconciled|Remediated)");

    /** Cluster API gives these reasons the severity of a failure, though every cluster goes through them. */
    private static final Set<String> ORDINARY_REASONS =
            Set.of("ScalingUp", "ScalingDown", "RollingUpdateInProgress", "PreflightCheckFailed");

    private static final Set<String> ABOUT_THE_NODE = Set.of("NodeHealthy", "NodeReady");

    private final Inquiry inquiry;
    private final ClusterFacts facts;
    private final List<Sign> signs = new ArrayList<>();

    ReportedFailures(Inquiry inquiry, ClusterFacts facts) {
        this.inquiry = inquiry;
        this.facts = facts;
    }

    void report() {
        for (CapiObject microvm : facts.snapshot().microvms()) {
            quote(microvm, condition -> condition.hasReason("MicrovmProvisionFailed"));
        }
        // While a cluster is being deleted, other failures are expected.
        if (!facts.isDeleting()) {
            facts.configsWithoutData().forEach(this::quote);
            facts.staying().forEach(this::quoteMachine);
            if (facts.staying().stream()
                    .anyMatch(member -> member.view().healthCheck().isFalse())) {
                facts.healthChecks().orElse(List.of()).forEach(this::quote);
            }
            facts.snapshot().machineSets().forEach(this::quote);
            facts.snapshot().pools().forEach(pool -> quote(pool.owner()));
            facts.snapshot().controlPlane().ifPresent(this::quoteControlPlane);
            facts.snapshot().infrastructure().ifPresent(this::quote);
            facts.snapshot().cluster().ifPresent(this::quote);
        }
        inquiry.report(
                CauseCode.FAILURE_REPORTED,
                "An object of the cluster reports a failure.",
                signs,
                "The controllers try again by themselves. If it lasts, correct what the message names, or read the log of that object's controller.");
    }

    private void quoteMachine(Member member) {
        boolean canBeInspected = member.isRunning() && member.reachable();
        quote(
                member.machine(),
                condition -> ABOUT_THE_NODE.contains(condition.type())
                        ? !member.isReady()
                        : isAboutHealth(condition) && !canBeInspected);
    }

    /** Etcd and the control plane's Pods are expected to look unhealthy while a machine joins or leaves. */
    private void quoteControlPlane(Group controlPlane) {
        CapiObject owner = controlPlane.owner();
        boolean isWhole = !controlPlane.members().isEmpty()
                && controlPlane.members().stream().allMatch(member -> member.isRunning() && member.reachable());
        boolean hasStrayNode = !owner.nodesWithoutMachine().isEmpty();
        quote(
                owner,
                condition -> isAboutHealth(condition) && (!isWhole || hasStrayNode || isStaleEtcdReport(condition)));
        if (!isWhole || hasStrayNode) {
            return;
        }
        for (Condition condition : Condition.allOf(owner)) {
            boolean isAvailability = condition.type().equals("Available");
            if (isAvailability && hasFailedToInspect(condition)) {
                signs.add(inquiry.waiting(condition.toString(), condition.since(), USUAL_RETRY));
            } else if ((isAvailability || isAboutHealth(condition)) && !condition.isTrue() && !isFailure(condition)) {
                // Cluster API reports a Pod that never becomes ready as starting, however long that lasts.
                Sign slow = inquiry.waiting(condition.toString(), condition.since(), USUAL_POD_START);
                if (slow.stuck() && controlPlane.members().stream().allMatch(this::hasLongBeenReady)) {
                    signs.add(slow);
                }
            }
        }
    }

    private boolean hasLongBeenReady(Member member) {
        return member.isReady()
                && inquiry.ageOf(member.view().nodeReady().since()).compareTo(USUAL_POD_START) > 0;
    }

    /**
     * Tells whether a condition about etcd members without Machines is out of date. A member appears before its Machine
     * has a Node, and the condition is corrected a moment later.
     */
    private boolean isStaleEtcdReport(Condition condition) {
        List<String> members = condition.namesWithoutMachine("Etcd member");
        return !members.isEmpty() && members.stream().allMatch(facts::hasMachineFor);
    }

    private void quote(CapiObject object) {
        quote(object, condition -> false);
    }

    private void quote(CapiObject object, Predicate<Condition> isExplained) {
        String failure = object.string(StatusField.FAILURE_MESSAGE);
        if (!failure.isEmpty() && !inquiry.hasQuoted(failure)) {
            signs.add(Inquiry.certain(object + " reports a lasting failure: " + failure));
        }
        for (Condition condition : Condition.allOf(object)) {
            if (isFailure(condition) && !isExplained.test(condition) && !inquiry.hasQuoted(condition.toString())) {
                signs.add(inquiry.waiting(condition.toString(), condition.since(), USUAL_RETRY));
            }
        }
    }

    private static boolean isFailure(Condition condition) {
        if (condition.isTrue()) {
            return false;
        }
        if (condition.hasReason("InternalError")) {
            return true;
        }
        if (SUMMARY.matcher(condition.type()).matches()
                || ORDINARY_REASONS.stream().anyMatch(condition::hasReason)) {
            return false;
        }
        return condition.isSevere()
                || hasFailedToInspect(condition)
                || (!condition.hasSeverity()
                        && condition.isFalse()
                        && !condition.message().startsWith("Waiting")
                        && GOOD_IF_TRUE.matcher(condition.type()).matches());
    }

    /** Tells whether an inspection failed. A wait has the same status and reason, so only the message differs. */
    private static boolean hasFailedToInspect(Condition condition) {
        return !condition.isTrue() && condition.message().contains("Failed to");
    }

    private static boolean isAboutHealth(Condition condition) {
        return condition.type().endsWith("Healthy");
    }
}
