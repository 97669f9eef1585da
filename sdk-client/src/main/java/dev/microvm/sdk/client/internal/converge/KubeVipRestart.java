package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;

/**
 * Keeps the rendered command that restarts kube-vip out of every control plane that does not have it yet.
 *
 * <p>The command runs just as kubeadm restarts the kubelet, and the endpoint can then drop minutes later. A control
 * plane that has it keeps it, since any change to the kubeadm spec replaces the machines.
 */
final class KubeVipRestart {
    private static final String[] COMMANDS = {"spec", "kubeadmConfigSpec", "postKubeadmCommands"};

    private KubeVipRestart() {}

    static List<Tree> leaveOutUnlessStored(ClusterSnapshot snapshot, List<Tree> wanted) {
        boolean stored = snapshot.controlPlane()
                .filter(group -> restarts(group.owner().tree()))
                .isPresent();
        return wanted.stream()
                .map(object -> !stored && restarts(object) ? leaveOut(object) : object)
                .toList();
    }

    private static boolean restarts(Tree object) {
        return Stage.is(Kind.CONTROL_PLANE, object) && object.strings(COMMANDS).contains(SuperAdminSwitch.OFF);
    }

    private static Tree leaveOut(Tree controlPlane) {
        List<String> others = controlPlane.strings(COMMANDS).stream()
                .filter(command -> !command.equals(SuperAdminSwitch.OFF))
                .toList();
        return others.isEmpty() ? controlPlane.without(COMMANDS) : controlPlane.withAt(others, COMMANDS);
    }
}
