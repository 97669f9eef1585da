package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.List;
import java.util.Optional;

/** Decides how one machine can be replaced without costing etcd its quorum. */
public final class Replacements {
    /** What to do about the machine. */
    public enum Way {
        /** Its replacement is under way. */
        NOTHING,
        /** Its owner makes another once it is deleted. */
        DELETE,
        /** It is its group's only machine, so a restart of the group creates the replacement first. */
        RESTART_GROUP
    }

    private Replacements() {}

    static void requireActive(ClusterSnapshot snapshot) {
        String subject = "cluster " + snapshot.namespace() + "/" + snapshot.name();
        CapiObject cluster = snapshot.cluster().orElseThrow(() -> new NotFoundException("There is no " + subject));
        if (cluster.isDeleting() || cluster.isPaused()) {
            throw new ConflictException("Cannot replace machines of " + subject + ": it is "
                    + (cluster.isDeleting() ? "being deleted" : "paused; resume it first"));
        }
    }

    /** Returns the machine of this name, or nothing if it may be one that has been replaced already. */
    public static Optional<Member> find(ClusterSnapshot snapshot, String name) {
        requireActive(snapshot);
        Optional<Member> found = snapshot.machines().stream()
                .filter(member -> member.machine().name().equals(name))
                .findFirst();
        if (found.isEmpty()
                && snapshot.groups().stream()
                        .noneMatch(group -> name.startsWith(group.owner().name() + "-"))) {
            throw new NotFoundException(
                    "Cluster " + snapshot.namespace() + "/" + snapshot.name() + " has no machine \"" + name + '"'
                            + Spelling.suggestion(
                                    name,
                                    snapshot.machines().stream()
                                            .map(member -> member.machine().name())
                                            .toList()));
        }
        return found;
    }

    /** Returns how to replace the machine, and throws {@link ConflictException} if it cannot be replaced now. */
    public static Way wayFor(ClusterSnapshot snapshot, Member member) {
        obstacle(snapshot, member).ifPresent(why -> {
            throw new ConflictException("Cannot replace " + member.machine() + ": " + why);
        });
        Optional<Group> group = snapshot.groupOf(member);
        if (group.isEmpty() || isBeingReplaced(group.get(), member)) {
            return Way.NOTHING;
        }
        CapiObject owner = group.get().owner();
        // A pool's rollout ends only when the new Node is Ready, which is unlikely if the old one is not.
        boolean addsFirst = group.get().members().size() == 1
                && owner.surge() > 0
                && (owner.is(Kind.DEPLOYMENT) ? member.isReady() : member.isRunning());
        return addsFirst ? Way.RESTART_GROUP : Way.DELETE;
    }

    private static boolean isBeingReplaced(Group group, Member member) {
        return member.machine().isDeleting()
                || (group.owner().desiredReplicas() == 1
                        && member.isRunning()
                        && group.isOutdated(member)
                        && !group.owner().replacesOnlyOnDelete());
    }

    /** Returns why the machine cannot be replaced now. */
    public static Optional<String> obstacle(ClusterSnapshot snapshot, Member member) {
        Optional<Group> group = snapshot.groupOf(member);
        if (member.machine().isDeleting()) {
            return Optional.empty();
        }
        if (group.isEmpty() || group.get().owner().contract().isPresent()) {
            return Optional.of(
                    "neither a KubeadmControlPlane nor a pool owns it, so it is not known to be safe to delete");
        }
        if (group.get().owner().is(Kind.DEPLOYMENT) || isBeingReplaced(group.get(), member)) {
            return Optional.empty();
        }
        List<Member> others = group.get().members().stream()
                .filter(other -> !other.equals(member))
                .toList();
        if (others.stream().anyMatch(other -> other.machine().isDeleting())) {
            return Optional.of("another control-plane machine is being deleted");
        }
        if (others.isEmpty()) {
            return Optional.of("it is the only control-plane machine and is not healthy, so no other could join it")
                    .filter(unused -> !NeverStartedMachines.holdsNoData(member, snapshot)
                            && !(isHealthy(member) && group.get().owner().surge() > 0));
        }
        long joined =
                others.stream().filter(NeverStartedMachines::mayHaveJoined).count();
        long healthy = others.stream().filter(Replacements::isHealthy).count();
        return Optional.of("only " + healthy + " of the other " + others.size()
                        + " control-plane machines are healthy, so etcd could lose its quorum")
                .filter(unused -> 2 * healthy <= joined);
    }

    /**
     * Tells whether a machine counts as a healthy etcd member. Its kubelet must answer but need not be Ready, because
     * that requires a CNI and etcd does not.
     */
    private static boolean isHealthy(Member member) {
        Condition etcd = Condition.of(member.machine(), "EtcdMemberHealthy");
        return member.reachable()
                && member.isRunning()
                && (member.isReady() || member.view().nodeReportsNotReady())
                && (etcd.isTrue() || !etcd.exists());
    }
}
