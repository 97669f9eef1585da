package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Looks at what Cluster API has seen of the cluster itself: its API server, its add-ons and its Nodes. */
record NodeCauses(Inquiry inquiry, ClusterFacts facts) {
    private static final Duration USUAL_CONNECT = Duration.ofMinutes(2);

    /** An add-on often fails once, such as when it holds both a CRD and an object of that kind. */
    private static final Duration USUAL_APPLY = Duration.ofMinutes(1);

    private static final Duration USUAL_CNI_START = Duration.ofMinutes(5);
    private static final Pattern ABOUT_THE_NETWORK = Pattern.compile("network|cni", Pattern.CASE_INSENSITIVE);

    /**
     * Reports an unreachable API server. The connection probe also fails from a cluster's creation until just after its
     * first Node is up, and that is normal.
     */
    void apiServer() {
        Condition probe = cluster().connectionProbe();
        Condition initialized = cluster().controlPlaneInitialized();
        // Cluster API writes this only after 50 seconds without an answer.
        boolean hasStopped = probe.message().contains("last succeeded");
        Sign sign = hasStopped
                ? Inquiry.certain(probe.toString())
                : inquiry.waiting(probe.toString(), sinceConnected(probe), USUAL_CONNECT);
        boolean shouldAnswer =
                initialized.isTrue() && (sign.stuck() || !probe.since().isBefore(initialized.since()));
        if (!probe.isFalse() || !(hasStopped || shouldAnswer)) {
            return;
        }
        inquiry.report(
                CauseCode.API_SERVER_UNREACHABLE,
                "Cluster API cannot reach the cluster's API server, so the state of its Nodes is unknown.",
                List.of(sign),
                "Check that the control plane's hosts and microVMs run, and that "
                        + cluster().endpoint() + " can be reached from the management cluster. After a short outage,"
                        + " Cluster API may not look again for ten minutes; any new annotation on the Cluster makes it look at once.");
    }

    void addons() {
        if (!facts.snapshot().isReachable()) {
            return;
        }
        List<Sign> signs = new ArrayList<>();
        for (ResourceSetView set : facts.resourceSets()) {
            Condition applied = set.applied();
            if (!applied.isFalse()) {
                continue;
            }
            List<String> addons = set.addonsNotAppliedIn(facts.resourceSetBinding());
            // A set that several clusters share has one condition for all of them.
            if (addons.isEmpty() && !set.object().clusterName().equals(cluster().name())) {
                continue;
            }
            String which = (addons.size() == 1 ? "The add-on in " : "An add-on in one of ") + String.join(", ", addons)
                    + " is not applied: ";
            Sign sign = inquiry.waiting(
                    (addons.isEmpty() ? "" : which) + applied,
                    sinceConnected(applied),
                    set.couldNotConnect() ? USUAL_CNI_START : USUAL_APPLY);
            // In every new cluster, the set reports that it could not connect until its next retry.
            if (!set.couldNotConnect() || sign.stuck() || isOtherwiseReady()) {
                signs.add(sign);
            }
        }
        inquiry.report(
                CauseCode.ADDON_NOT_APPLIED,
                "Cluster API has not been able to apply an add-on to the cluster.",
                signs,
                "Correct the add-on and apply again, or give the cluster what the message asks for. Cluster API keeps trying.");
    }

    private boolean isOtherwiseReady() {
        return facts.snapshot().isRunning() && facts.staying().stream().allMatch(Member::isReady);
    }

    /** Reports Nodes that have no Machine. Cluster API looks for these only in the control plane. */
    void withoutMachine() {
        inquiry.report(
                CauseCode.NODE_WITHOUT_MACHINE,
                "A control-plane Node has no Machine, and the control plane is neither scaled nor upgraded while it is there.",
                facts.snapshot().controlPlane().stream()
                        .flatMap(group -> group.owner().nodesWithoutMachine().stream()
                                .filter(node -> !facts.hasMachineFor(node))
                                .map(node -> Inquiry.certain(group.owner() + " reports that the control-plane Node "
                                        + node + " does not have a corresponding Machine")))
                        .toList(),
                "Make sure that its microVM is gone. Then delete the Node with the cluster's kubeconfig, as in kubectl delete node NAME.");
    }

    void readiness() {
        if (!facts.snapshot().isReachable()) {
            return;
        }
        List<Member> nodes = facts.staying().stream().filter(Member::isRunning).toList();
        boolean noneIsReady = facts.snapshot().machines().stream()
                .noneMatch(member -> member.view().nodeReady().isTrue());
        List<Sign> withoutCni = new ArrayList<>();
        List<Sign> others = new ArrayList<>();
        for (Member member : nodes) {
            if (!member.isReady()) {
                (noneIsReady && mayLackCni(member) ? withoutCni : others).add(notReady(member));
            }
        }
        if (withoutCni.size() == facts.staying().size() && !withoutCni.isEmpty() && !mayGetCni()) {
            withoutCni.add(Inquiry.certain(
                    "No ClusterResourceSet selects the cluster, so nothing here installs a network plugin"));
        }
        inquiry.report(
                CauseCode.NO_CNI,
                "No Node is Ready, as is the case without a network plugin. Pools cannot be rolled over either.",
                withoutCni,
                "Add a CNI as an add-on of the blueprint, or install one with the cluster's kubeconfig. If there is one, read its Pods' logs.");
        inquiry.report(
                CauseCode.NODE_NOT_READY,
                "Some Nodes are not Ready.",
                others,
                "Describe those Nodes with the cluster's kubeconfig, and check the host of one whose state is unknown. To replace a machine, call replaceMachine.");
    }

    private Sign notReady(Member member) {
        Condition node = member.view().nodeReady();
        String state = member.view().nodeReportsNotReady() ? " is not Ready" : " is in an unknown state";
        return inquiry.waiting(
                "Node " + member.machine().nodeName() + MicrovmCauses.on(member) + state
                        + (node.message().isEmpty() ? "" : ": " + node.message()),
                node.since(),
                USUAL_CNI_START);
    }

    /** Tells whether a Node may lack a CNI. A kubelet that is silent or gives another reason does not suggest that. */
    private static boolean mayLackCni(Member member) {
        String why = member.view().kubeletMessage();
        return member.view().nodeReportsNotReady()
                && (why.isEmpty() || ABOUT_THE_NETWORK.matcher(why).find());
    }

    /** Tells whether anything may install a CNI. Other control planes, such as k3s, RKE2 and Talos, bring their own. */
    private boolean mayGetCni() {
        Optional<KubeadmSpec> kubeadm = facts.snapshot()
                .controlPlane()
                .map(group -> KubeadmSpec.of(group.owner().tree()));
        return kubeadm.filter(KubeadmSpec::installsCni).isPresent()
                || ControlPlaneRef.ofOtherKind(facts.snapshot().cluster()).isPresent()
                || !facts.resourceSets().isEmpty()
                || !facts.couldRead(Kind.RESOURCE_SET);
    }

    /**
     * Returns when to start timing a condition that needs the API server. Such a condition is False from the cluster's
     * creation, long before it could be True.
     */
    private Instant sinceConnected(Condition condition) {
        return Collections.max(List.of(
                condition.since(),
                cluster().connectionProbe().since(),
                cluster().controlPlaneInitialized().since()));
    }

    private CapiObject cluster() {
        return facts.snapshot().cluster().orElseThrow();
    }
}
