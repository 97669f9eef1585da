package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks machines against the spec of one MachineHealthCheck. Its timeouts run on the simulation's clock. */
record HealthRules(Api api, CapiObject check, CapiObject cluster) {
    private static final String REMEDIATE = "cluster.x-k8s.io/remediate-machine";
    private static final Duration DEFAULT_STARTUP_TIMEOUT = Duration.ofMinutes(10);
    private static final Pattern RANGE = Pattern.compile("\\[([0-9]{1,9})-([0-9]{1,9})]");

    /** A machine's {@code HealthCheckSucceeded} in both forms. */
    record Verdict(ConditionValue condition, Outcome legacy) {}

    /**
     * Returns a machine's verdict, or empty if it is not healthy but has not timed out yet, or if the cluster is not
     * initialized.
     */
    Optional<Verdict> judge(CapiObject machine) {
        if (machine.hasAnnotation(REMEDIATE)) {
            return Optional.of(new Verdict(
                    ConditionValue.isFalse(
                            "HasRemediateAnnotation",
                            "Health check failed: marked for remediation via " + REMEDIATE + " annotation"),
                    Outcome.warning(
                            "HasRemediateMachineAnnotation",
                            "Marked for remediation via remediate-machine annotation")));
        }
        if (!cluster.holds("InfrastructureReady") || !cluster.holds("ControlPlaneInitialized")) {
            return Optional.empty();
        }
        if (machine.condition("NodeReady").string("reason").equals("NodeDeleted")) {
            return Optional.of(new Verdict(
                    failure("NodeDeleted", "Node " + machine.nodeName() + " has been deleted"),
                    Outcome.warning("NodeNotFound", "")));
        }
        List<Optional<Verdict>> matches = new ArrayList<>();
        for (Field rule : check.field(HealthCheckField.MACHINE_CONDITIONS).items()) {
            match(rule, machine, rule.child("type").string(), "Machine", matches);
        }
        for (Field rule : check.field(HealthCheckField.NODE_CONDITIONS).items()) {
            if (rule.child("type").string().equals("Ready")
                    && !machine.nodeName().isEmpty()) {
                match(rule, machine, "NodeReady", "Node", matches);
            }
        }
        if (machine.nodeName().isEmpty()) {
            matches.add(startup(machine));
        }
        return matches.isEmpty()
                ? Optional.of(new Verdict(ConditionValue.isTrue(HealthCheckController.SUCCEEDED), Outcome.FINE))
                : matches.stream().flatMap(Optional::stream).findFirst();
    }

    /** Returns how many more machines may be unhealthy, or nothing if the check is not to act at this number. */
    OptionalInt headroom(int total, int unhealthy) {
        Matcher range = RANGE.matcher(range().string());
        boolean ranged = range.matches();
        int least = ranged ? Integer.parseInt(range.group(1)) : 0;
        int most = ranged ? Integer.parseInt(range.group(2)) : (int) CapiObject.amount(limit(), total, total);
        return unhealthy >= least && unhealthy <= most ? OptionalInt.of(most - unhealthy) : OptionalInt.empty();
    }

    /** Says in Cluster API's words why there is no {@link #headroom}. */
    String refusal(int total, long failed) {
        boolean ranged = range().isPresent();
        return "Remediation is not allowed, the number of not started or unhealthy machines "
                + (ranged ? "does not fall within the range" : "exceeds maxUnhealthy")
                + " (total: " + total + ", unhealthy: " + failed + ", "
                + (ranged ? "unhealthyRange: " + range().value() : "maxUnhealthy: " + limit().value()) + ")";
    }

    /** Tells whether unhealthy machines go to another controller, which the simulation lacks, and not to their owner. */
    boolean remediatesExternally() {
        return check.has(HealthCheckField.REMEDIATION_TEMPLATE);
    }

    private void match(Field rule, CapiObject machine, String type, String on, List<Optional<Verdict>> matches) {
        String status = rule.child("status").string();
        if (!machine.condition(type).string("status").equals(status)) {
            return;
        }
        Duration timeout = api.layout()
                .timeout(HealthCheckField.CONDITION_TIMEOUT.inItem(rule, api.layout()))
                .orElse(Duration.ZERO);
        String message = "Condition " + rule.child("type").string() + " on " + on + " is reporting status " + status
                + " for more than " + text(timeout);
        matches.add(afterTimeout(changed(machine, type), timeout, "Unhealthy" + on, message));
    }

    private Optional<Verdict> startup(CapiObject machine) {
        Duration timeout = api.layout()
                .timeout(HealthCheckField.STARTUP_TIMEOUT.in(check.tree()))
                .orElse(DEFAULT_STARTUP_TIMEOUT);
        Instant since = Collections.max(List.of(
                machine.created(),
                changed(cluster, "ControlPlaneInitialized"),
                changed(cluster, "InfrastructureReady"),
                machine.holds("InfrastructureReady") ? changed(machine, "InfrastructureReady") : Instant.EPOCH));
        return timeout.isZero()
                ? Optional.empty()
                : afterTimeout(
                        since, timeout, "NodeStartupTimeout", "Node failed to report startup in " + text(timeout));
    }

    /**
     * Returns a failed verdict once the timeout has passed. Timestamps are in whole seconds, so it waits one more
     * second, which also keeps a timeout of zero from replacing machines endlessly.
     */
    private Optional<Verdict> afterTimeout(Instant since, Duration timeout, String reason, String message) {
        return api.timers().hasCome(since.plus(timeout).plusSeconds(1), check)
                ? Optional.of(new Verdict(failure(reason, message), Outcome.warning(reason, message)))
                : Optional.empty();
    }

    private ConditionValue failure(String reason, String message) {
        return ConditionValue.isFalse(
                reason, "Health check failed:" + (api.layout() == Layout.V1BETA1 ? " " : "\n  * ") + message);
    }

    private Field range() {
        return check.field(HealthCheckField.UNHEALTHY_RANGE);
    }

    private Field limit() {
        return check.field(HealthCheckField.MAX_UNHEALTHY);
    }

    private static Instant changed(CapiObject object, String type) {
        return Timestamps.parse(object.condition(type).string("lastTransitionTime"))
                .orElse(Instant.EPOCH);
    }

    private static Object text(Duration timeout) {
        return Layout.V1BETA1.timeout(timeout.toSeconds());
    }
}
