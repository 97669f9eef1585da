package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckView;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineView;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Works out which failed machines a MachineHealthCheck will have replaced. */
final class ExpectedRemediations {
    private ExpectedRemediations() {}

    /** Returns the members with {@link Member#willBeRemediated} set. It reads the checks only if a machine failed. */
    static List<Member> noteOn(List<Member> members, Supplier<Optional<List<CapiObject>>> healthChecks) {
        if (members.stream().noneMatch(Member::hasFailed)) {
            return members;
        }
        Optional<List<CapiObject>> checks = healthChecks.get();
        return members.stream()
                .map(member -> member.hasFailed() && willReplace(member, members, checks)
                        ? new Member(member.machine(), member.microvm(), member.set(), member.reachable(), true)
                        : member)
                .toList();
    }

    private static boolean willReplace(Member member, List<Member> all, Optional<List<CapiObject>> checks) {
        MachineView machine = member.view();
        if (machine.isExemptFromRemediation()) {
            return false;
        }
        return machine.remediation().isFalse()
                || checks.map(found ->
                                found.stream().anyMatch(check -> new HealthCheckView(check).willReplace(machine)))
                        .orElseGet(() -> hasCheckedGroup(member, all));
    }

    /**
     * Guesses whether a health check covers a machine. A check sets no condition on a machine that is starting, but it
     * does on the others of the same group.
     */
    private static boolean hasCheckedGroup(Member member, List<Member> all) {
        return all.stream()
                .filter(other -> other.deploymentName().equals(member.deploymentName())
                        && other.machine().isControlPlaneMachine()
                                == member.machine().isControlPlaneMachine())
                .anyMatch(other -> other.view().healthCheck().exists());
    }
}
