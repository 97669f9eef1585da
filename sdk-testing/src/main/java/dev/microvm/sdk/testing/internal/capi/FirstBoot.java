package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.clusterapi.guest.GuestRules;
import dev.microvm.sdk.model.internal.clusterapi.guest.Mistake;
import dev.microvm.sdk.model.internal.clusterapi.guest.NodeSetup;
import dev.microvm.sdk.model.internal.clusterapi.node.Hostnames;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Works out what cloud-init and kubeadm would make of one machine's settings. */
record FirstBoot(
        CapiObject machine,
        NodeMachine hardware,
        KubeadmSpec kubeadm,
        CapiObject cluster,
        Function<String, Optional<Tree>> secrets) {
    Guest run(boolean hasOutsideBalancer, ProviderRelease release) {
        Step step = machine.isControlPlaneMachine() && !kubeadm.has(Step.JOIN) ? Step.INIT : Step.JOIN;
        Optional<String> failure = hardware.addressWithoutRoute()
                .map(address -> "a static address comes with no gateway, so the guest cannot pull images")
                .or(() -> firstMistake(step, release))
                .or(() -> machine.isControlPlaneMachine()
                        ? controlPlaneFailure(step, hasOutsideBalancer)
                        : Optional.empty());
        if (failure.isPresent()) {
            return Guest.broken(failure.get());
        }
        boolean withHost = !release.equals(ProviderRelease.V0_4_0);
        Optional<String> mismatch = kubeadm.setsProviderId(step, withHost)
                ? Optional.empty()
                : Optional.of("its Node will never be found: the kubelet's provider-id must be "
                        + KubeadmSpec.providerIdFor(withHost));
        boolean serves = hasOutsideBalancer
                || kubeadm.wrongAddresses(cluster.endpoint().host()).isEmpty();
        return new Guest(
                true,
                step == Step.INIT,
                serves,
                network(),
                nodeName(),
                kubeletVersion(machine, hardware),
                registration(step),
                mismatch);
    }

    private Optional<String> firstMistake(Step step, ProviderRelease release) {
        NodeSetup node = new NodeSetup(
                kubeadm,
                step,
                machine.isControlPlaneMachine(),
                KubernetesVersion.parse(kubeletVersion(machine, hardware)),
                cluster.tree(),
                Optional.of(cluster.endpoint()),
                Optional.of(hardware),
                release,
                secrets);
        return GuestRules.check(node).stream()
                .filter(Mistake::stopsNode)
                .findFirst()
                .map(mistake -> mistake.field().path() + ": " + mistake.message());
    }

    /** Returns the kubelet's version. The binaries come from the root image, whatever the Machine asks for. */
    static String kubeletVersion(CapiObject machine, NodeMachine hardware) {
        return KubernetesVersion.parse(machine.version())
                .flatMap(hardware::imageVersionOtherThan)
                .map(version -> KubernetesVersion.parse(version).isPresent() ? version : version + ".0")
                .orElse(machine.version());
    }

    private Optional<String> controlPlaneFailure(Step step, boolean hasOutsideBalancer) {
        Endpoint endpoint = cluster.endpoint();
        String failure = null;
        if (!hardware.controlPlaneShortfalls(kubeadm, step).isEmpty()) {
            failure = "kubeadm's preflight check wants 2 vCPUs and 1700 MB for a control plane";
        } else if (step == Step.JOIN) {
            failure = kubeadm.kubeVipBlocksJoin()
                    ? "kubeadm join fails its check " + KubeadmSpec.MANIFESTS_DIRECTORY_CHECK
                    : null;
        } else if (!hasOutsideBalancer && !kubeadm.runsLoadBalancer()) {
            failure = "nothing answers on " + endpoint
                    + "; add kube-vip, or give the KubeadmControlPlane the annotation " + Keys.EXTERNAL_LOAD_BALANCER;
        } else if (!hasOutsideBalancer
                && !kubeadm.wrongAddresses(endpoint.host()).isEmpty()) {
            failure = "kube-vip announces another address than " + endpoint;
        } else if (!hasOutsideBalancer && kubeadm.kubeVipCannotInitialize(machine.version())) {
            failure = "kubeadm init times out, because from 1.29 kube-vip needs super-admin.conf on the first node";
        }
        return Optional.ofNullable(failure);
    }

    private Guest.Registration registration(Step step) {
        Map<String, String> labels = new LinkedHashMap<>();
        for (String label :
                kubeadm.kubeletArgument(step, "node-labels").string().split(",", -1)) {
            String[] parts = label.strip().split("=", 2);
            // A label that cloud-init fills in is left out.
            if (parts.length == 2 && !label.contains("{{")) {
                labels.put(parts[0], parts[1]);
            }
        }
        CapiObject config = new CapiObject(kubeadm.object());
        return new Guest.Registration(
                labels, config.has(step.taints()) ? Optional.of(config.trees(step.taints())) : Optional.empty());
    }

    private String nodeName() {
        String microvm = machine.infrastructureName();
        return kubeadm.namesNodesItself() ? microvm : Hostnames.of(microvm);
    }

    private Guest.Network network() {
        if (!hardware.misplacedModules().isEmpty()) {
            return Guest.Network.LACKS_MODULES;
        }
        return kubeadm.installsCni() ? Guest.Network.INSTALLS_CNI : Guest.Network.NEEDS_CNI;
    }
}
