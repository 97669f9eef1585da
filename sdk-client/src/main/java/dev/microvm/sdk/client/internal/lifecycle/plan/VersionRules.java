package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Prerequisite;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for changing a group's Kubernetes version: what is refused, and what must wait. */
final class VersionRules {
    private VersionRules() {}

    static void check(ClusterState state, List<Desired> objects) {
        changed(objects).forEach(desired -> {
            KubernetesVersion from = versionOf(desired.live().orElseThrow()).orElseThrow();
            KubernetesVersion to = versionOf(desired.object()).orElseThrow();
            // Only versions that have run count. A version that no Node ever had has changed nothing in the cluster.
            boolean ranNewer = state.group(desired.key()).stream()
                    .flatMap(group -> group.members().stream())
                    .filter(NeverStartedMachines::mayHaveJoined)
                    .flatMap(member -> versionOf(member.machine()).stream())
                    .anyMatch(ran -> ran.compareTo(to) > 0);
            if (ranNewer) {
                throw refusal(desired, "downgrade", "Kubernetes cannot be downgraded");
            }
            if (desired.key().isControlPlane() && to.minorsAhead(from) > 1) {
                String next = "v" + from.major() + "." + (from.minor() + 1);
                throw refusal(desired, "skipped-minor", "go to " + next + " first, one minor version at a time");
            }
            keptImage(desired, state, objects)
                    .filter(machine -> machine.imageVersionOtherThan(to).isPresent())
                    .ifPresent(machine -> {
                        throw refusal(desired, "unchanged-image", whyImageMatters(machine));
                    });
        });
    }

    /** Warns of a kept root image whose tag names no version. That is no error, since the tag may have been moved. */
    static Stream<String> warnings(ClusterState state, List<Desired> objects) {
        return changed(objects)
                .flatMap(desired -> keptImage(desired, state, objects).stream()
                        .filter(machine -> machine.imageVersion().isEmpty())
                        .map(machine -> desired.object() + " goes to "
                                + desired.object().version() + ", but " + whyImageMatters(machine)));
    }

    /** Returns what must hold before a group changes version. The control plane goes first and must settle. */
    static Stream<Prerequisite> before(Desired group, ClusterState state, List<Desired> objects) {
        // A control plane that has yet to start begins anew at the new version, and so may its pools.
        Optional<Group> controlPlane = state.snapshot()
                .controlPlane()
                .filter(found -> !found.members().stream()
                        .allMatch(member -> NeverStartedMachines.holdsNoData(member, state.snapshot())));
        String version = group.object().version();
        if (controlPlane.isEmpty() || group.live().map(CapiObject::version).equals(Optional.of(version))) {
            return Stream.empty();
        }
        if (group.key().isControlPlane()) {
            // An earlier upgrade may still be under way, and no machine may fall two minor versions behind.
            return Stream.of(new Prerequisite(Prerequisite.Type.CONTROL_PLANE_NEAR, version));
        }
        CapiObject stored = controlPlane.get().owner();
        String target = objects.stream()
                .filter(desired -> desired.key().equals(ObjectKey.of(stored)))
                .map(Desired::object)
                .findFirst()
                .orElse(stored)
                .version();
        Prerequisite there = new Prerequisite(Prerequisite.Type.CONTROL_PLANE_AT, target);
        // A new pool has no machines to lose, so it need not also wait for the control plane to settle.
        return group.live().isEmpty()
                ? Stream.of(there)
                : Stream.of(there, new Prerequisite(Prerequisite.Type.CONTROL_PLANE_SETTLED, ""));
    }

    private static Stream<Desired> changed(List<Desired> objects) {
        return objects.stream().filter(desired -> {
            Optional<KubernetesVersion> from = desired.live().flatMap(VersionRules::versionOf);
            Optional<KubernetesVersion> to = versionOf(desired.object());
            return desired.key().makesMachines() && from.isPresent() && to.isPresent() && !from.equals(to);
        });
    }

    /** Returns the wanted machine if its root image is the one that the group has now. */
    private static Optional<NodeMachine> keptImage(Desired group, ClusterState state, List<Desired> objects) {
        if (group.object().hasOtherBootstrap()) {
            // Other bootstrap providers install the requested version themselves.
            return Optional.empty();
        }
        String name = group.object().infrastructureName();
        Optional<String> stored = state.find(
                        Kind.MICROVM_TEMPLATE, group.live().orElseThrow().infrastructureName())
                .map(template -> NodeMachine.of(template.tree()).rootImage().string());
        return objects.stream()
                .filter(desired -> desired.key().is(Kind.MICROVM_TEMPLATE)
                        && desired.key().name().equals(name))
                .map(Desired::object)
                .findFirst()
                .or(() -> state.find(Kind.MICROVM_TEMPLATE, name))
                .map(template -> NodeMachine.of(template.tree()))
                .filter(machine -> machine.rootImage().isPresent()
                        && stored.equals(Optional.of(machine.rootImage().string())));
    }

    private static String whyImageMatters(NodeMachine machine) {
        return "the version installs nothing, and the root image is still "
                + machine.rootImage().string();
    }

    private static Optional<KubernetesVersion> versionOf(CapiObject object) {
        return KubernetesVersion.parse(object.version());
    }

    private static InvalidException refusal(Desired group, String code, String why) {
        CapiObject after = group.object();
        return new InvalidException(
                "Cannot take " + after + " from " + group.live().orElseThrow().version() + " to " + after.version()
                        + ": " + why,
                List.of(Violation.of(after.field(MachineField.VERSION).path().toString(), code, why)));
    }
}
