package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.node.KubeVipPod;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.List;
import java.util.stream.Stream;

/** The rules that check kube-vip's settings against the machine and the API server. */
final class KubeVipRules {
    private static final long DEFAULT_PORT = 6443;

    static final List<GuestRule> ALL = List.of(
            new GuestRule(
                    "kube-vip-interface",
                    "The machine has the interface on which kube-vip announces the endpoint.",
                    KubeVipRules::device),
            new GuestRule(
                    "kube-vip-port",
                    "With kube-vip, the endpoint has the port on which the API server listens.",
                    KubeVipRules::ports));

    private KubeVipRules() {}

    private static Stream<KubeVipPod> podsOf(NodeSetup node) {
        return node.isControlPlane() ? node.kubeadm().kubeVip().stream() : Stream.empty();
    }

    private static void device(NodeSetup node, GuestRule.Mistakes found) {
        podsOf(node)
                .forEach(
                        pod -> node.machine()
                                .ifPresent(
                                        machine -> pod.device()
                                                .filter(name -> !name.equals("lo")
                                                        && !machine.interfaceNames()
                                                                .contains(name))
                                                // A command or a file may make a bond or a VLAN of that name.
                                                .filter(name -> !node.kubeadm().mentionsOutside(pod.source(), name))
                                                .ifPresent(
                                                        name -> found.likelyFails(
                                                                pod.source(),
                                                                "kube-vip is to use the interface "
                                                                        + GuestRule.Mistakes.quote(name)
                                                                        + ", but the machine has only "
                                                                        + machine.interfaceNames()
                                                                        + "; name one of those, or none, and it takes that of the default route"))));
    }

    private static void ports(NodeSetup node, GuestRule.Mistakes found) {
        Field bindPort = node.at(node.step().port());
        String listening = node.argument(Component.API_SERVER, "secure-port")
                .orElse(Long.toString(bindPort.integerOr(0) == 0 ? DEFAULT_PORT : bindPort.integerOr(0)));
        node.endpoint()
                .filter(endpoint -> endpoint.port() > 0 && NodeSetup.isLiteral(listening))
                .ifPresent(endpoint -> podsOf(node)
                        .filter(pod -> pod.announces(endpoint.host()) && !pod.balances())
                        .forEach(pod -> {
                            if (!listening.equals(Integer.toString(endpoint.port()))) {
                                found.fails(
                                        bindPort,
                                        "the API server listens on " + listening + " and the endpoint is " + endpoint
                                                + ", but kube-vip translates no port; give both one port, here and for "
                                                + (node.step() == Step.INIT ? "join" : "init"));
                            } else if (!pod.port().orElse(listening).equals(listening)) {
                                found.likelyFails(
                                        pod.source(),
                                        "kube-vip looks for the API server on port "
                                                + pod.port().orElseThrow() + ", but that listens on " + listening
                                                + "; make them the same");
                            }
                        }));
    }
}
