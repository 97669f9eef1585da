package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules that kubeadm and the control plane impose on the pod and Service ranges. */
public final class RangeRules {
    /** kubeadm requires 10 addresses for Services and 14 for Pods, and both need this many host bits. */
    private static final int MIN_HOST_BITS = 4;

    private static final int MAX_SERVICE_BITS = 20;
    private static final int MAX_NODE_BITS = 16;

    static final List<GuestRule> ALL = List.of(
            new GuestRule(
                    "range-families",
                    "There is one pod range and one Service range, or one of each IP family.",
                    RangeRules::families),
            new GuestRule(
                    "range-size",
                    "A range has at least 16 addresses, and a Service range at most 20 bits of them.",
                    RangeRules::sizes),
            new GuestRule(
                    "node-mask", "The pod range divides into 1 to 65,536 ranges for nodes.", RangeRules::nodeMasks),
            new GuestRule(
                    "range-family-differs",
                    "The first Service range has the IP family of the endpoint and of a pod range.",
                    RangeRules::agreement),
            new GuestRule("dns-domain", "The cluster's DNS domain is a DNS name in lower case.", RangeRules::domain));

    /** A range that kubeadm is given, and the field that gives it. */
    public record Range(Cidr cidr, String text, Field field, boolean inCluster) {
        int bits() {
            return cidr.address().bits() - cidr.prefixLength();
        }

        boolean isV6() {
            return cidr.address().isV6();
        }

        GuestRule.Mistakes place(GuestRule.Mistakes found) {
            return inCluster ? found.inCluster() : found;
        }
    }

    private RangeRules() {}

    public static List<Range> pods(NodeSetup node) {
        return ranges(node, KubeadmField.POD_SUBNET, ClusterField.POD_CIDRS);
    }

    private static List<Range> services(NodeSetup node) {
        return ranges(node, KubeadmField.SERVICE_SUBNET, ClusterField.SERVICE_CIDRS);
    }

    /** Returns the kubeadm spec's ranges or, as Cluster API does, the Cluster's if the spec has none. */
    private static List<Range> ranges(NodeSetup node, ApiField inSpec, ApiField inCluster) {
        Field own = node.ofControlPlane(inSpec);
        boolean fromCluster = node.isControlPlane() && own.string().isEmpty();
        return (fromCluster ? inCluster.in(node.cluster()).items() : List.of(own))
                .stream()
                        .flatMap(field -> Stream.of(field.string().split(",", -1))
                                .flatMap(text ->
                                        Cidr.parse(text)
                                                .map(cidr -> new Range(cidr, text, field, fromCluster))
                                                .stream()))
                        .toList();
    }

    private static void families(NodeSetup node, GuestRule.Mistakes found) {
        for (ApiField subnet : List.of(KubeadmField.POD_SUBNET, KubeadmField.SERVICE_SUBNET)) {
            found.require(
                    node.ofControlPlane(subnet),
                    text -> Stream.of(text.split(",", -1))
                            .allMatch(part -> Cidr.parse(KubeadmConfigRules.withoutLeadingZeros(part))
                                    .isPresent()),
                    "write a range such as 10.244.0.0/16, or two with a comma and no space between them");
        }
        for (List<Range> ranges : List.of(pods(node), services(node))) {
            Map<Boolean, Range> first = new HashMap<>();
            for (Range range : ranges) {
                Range other = first.putIfAbsent(range.isV6(), range);
                if (other != null) {
                    range.place(found)
                            .fails(
                                    range.field(),
                                    range.text() + " is of the same IP family as " + other.text()
                                            + ", and kubeadm takes one range of each; use a single larger one");
                }
            }
        }
    }

    private static void sizes(NodeSetup node, GuestRule.Mistakes found) {
        Stream.concat(pods(node).stream(), services(node).stream())
                .filter(range -> range.bits() < MIN_HOST_BITS)
                .forEach(range -> range.place(found)
                        .fails(
                                range.field(),
                                range.text() + " is too small for kubeadm; use a /"
                                        + (range.cidr().address().bits() - MIN_HOST_BITS) + " or a larger range"));
        services(node).stream()
                .filter(range -> range.bits() > MAX_SERVICE_BITS)
                .forEach(range -> range.place(found)
                        .fails(
                                range.field(),
                                range.text() + " is too large for kubeadm as a Service range; use a /"
                                        + (range.cidr().address().bits() - MAX_SERVICE_BITS) + " or a smaller one"));
    }

    private static String maskArgument(Range pods) {
        return "node-cidr-mask-size-" + (pods.isV6() ? "ipv6" : "ipv4");
    }

    /** Returns the prefix length of each node's part of a pod range, if the controller manager gives nodes one. */
    private static Optional<Integer> nodeMask(NodeSetup node, Range pods, Optional<String> given) {
        return node.argument(Component.CONTROLLER_MANAGER, "allocate-node-cidrs")
                        .equals(Optional.of("false"))
                ? Optional.empty()
                : given.or(() -> Optional.of(pods.isV6() ? "64" : "24"))
                        .filter(text -> text.matches("\\d{1,3}"))
                        .map(Integer::valueOf);
    }

    /** Returns how many nodes get a part of a pod range, unless kubeadm refuses the range or nodes get none. */
    public static Optional<Integer> capacity(NodeSetup node, Range pods) {
        return nodeMask(
                        node,
                        pods,
                        node.argument(Component.CONTROLLER_MANAGER, maskArgument(pods))
                                .or(() -> node.argument(Component.CONTROLLER_MANAGER, "node-cidr-mask-size")))
                .map(mask -> mask - pods.cidr().prefixLength())
                .filter(bits -> bits >= 0 && bits <= MAX_NODE_BITS)
                .map(bits -> 1 << bits);
    }

    /**
     * Checks the per-node mask sizes. kubeadm reads only the arguments for a specific IP family, although the
     * controller manager also has a general one.
     */
    private static void nodeMasks(NodeSetup node, GuestRule.Mistakes found) {
        for (Range pods : pods(node)) {
            int prefix = pods.cidr().prefixLength();
            nodeMask(node, pods, node.argument(Component.CONTROLLER_MANAGER, maskArgument(pods)))
                    .filter(mask -> mask < prefix || mask - prefix > MAX_NODE_BITS)
                    .ifPresent(mask -> pods.place(found)
                            .fails(
                                    pods.field(),
                                    "each node gets a /" + mask + " of " + pods.text()
                                            + ", so kubeadm wants a range from /" + Math.max(0, mask - MAX_NODE_BITS)
                                            + " to /" + mask
                                            + "; change the range, or the controller manager's " + maskArgument(pods)));
        }
    }

    private static void agreement(NodeSetup node, GuestRule.Mistakes found) {
        List<Range> pods = pods(node);
        services(node).stream().limit(1).forEach(first -> {
            if (node.endpoint()
                    .flatMap(Endpoint::address)
                    .filter(address -> address.isV6() != first.isV6())
                    .isPresent()) {
                first.place(found)
                        .harms(
                                first.field(),
                                "the API server exits unless its own address has the IP family of " + first.text()
                                        + ", and the endpoint has the other; put a range of that family first");
            } else if (!pods.isEmpty() && pods.stream().noneMatch(range -> range.isV6() == first.isV6())) {
                first.place(found)
                        .harms(
                                first.field(),
                                "no pod range has the IP family of " + first.text()
                                        + ", so no Pod can reach a Service; give both one family");
            }
        });
    }

    private static void domain(NodeSetup node, GuestRule.Mistakes found) {
        Field own = node.ofControlPlane(KubeadmField.DNS_DOMAIN);
        boolean fromCluster = node.isControlPlane() && own.string().isEmpty();
        (fromCluster ? found.inCluster() : found)
                .require(
                        fromCluster ? ClusterField.SERVICE_DOMAIN.in(node.cluster()) : own,
                        text -> Names.dnsSubdomain(text).isEmpty(),
                        "use a DNS name in lower case with no dot at either end, such as cluster.local");
    }
}
