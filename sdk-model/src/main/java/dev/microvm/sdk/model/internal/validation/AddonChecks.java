package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.guest.RangeRules;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules that check a cluster's add-ons, health checks and size against the rest of it. */
final class AddonChecks {
    private static final String RANGE = "[\\\\\"'\\[\\s]*+([\\p{XDigit}.:]++/\\d++)";
    private static final Pattern COMMENT = Pattern.compile("(?m)^[ \\t]*+#.*+");
    private static final Pattern CLOUD_CONTROLLER =
            Pattern.compile("(?i)cloud-?controller|cloud-provider-|\\bccm\\b|node\\.cloudprovider");

    /**
     * Where a network plugin takes its range from.
     *
     * @param holdsPods whether the plugin's range must contain the cluster's pod range. Other plugins allocate from
     *     a range that lies inside it.
     */
    private record Plugin(String name, Pattern sign, Pattern range, boolean holdsPods) {
        Plugin(String name, String sign, String key, boolean holdsPods) {
            this(name, Pattern.compile(sign), Pattern.compile(key + RANGE), holdsPods);
        }
    }

    private static final List<Plugin> PLUGINS = List.of(
            new Plugin("flannel", "net-conf\\.json", "\"(?:IPv6)?Network\\\\*+\"\\s*+:", true),
            new Plugin("Calico", "CALICO_", "CALICO_IPV[46]POOL_CIDR[\"',\\s]++value\"?:", false),
            new Plugin("Calico", "ipPools|kind: IPPool", "\\bcidr\"?:", false),
            new Plugin("Cilium", "ipam\"?: [\"']?cluster-pool", "cluster-pool-ipv[46]-cidr\"?:", false));

    /** The labels whose values Cluster API generates. */
    private static final Set<String> GENERATED = Set.of(Keys.SET_NAME, "machine-template-hash");

    static final List<Check> ALL = List.of(
            Check.of("cni-range", "flannel, Calico and Cilium are given the cluster's pod range.", AddonChecks::ranges),
            Check.of(
                    "pod-range-capacity",
                    "The pod range has a part for each node, and one to spare for a rollout.",
                    AddonChecks::capacity),
            Check.of(
                    "cloud-controller-missing",
                    "With an external cloud provider, something installs its controller.",
                    AddonChecks::cloudController),
            Check.of(
                    "health-check-unused",
                    "A MachineHealthCheck selects some of its cluster's machines.",
                    AddonChecks::healthChecks));

    private record Addon(Subject subject, Field field, String text) {}

    private AddonChecks() {}

    private static Stream<GuestChecks.Node> firstNodes(Check.Scope scope) {
        return GuestChecks.nodesOf(scope.objects(), scope.run())
                .filter(node ->
                        node.setup().step() == Step.INIT && node.cluster().isPresent());
    }

    private static Stream<Addon> addonsOf(Subject cluster, Inventory objects) {
        return ReferenceChecks.addonsOf(cluster, objects)
                .flatMap(key -> objects.find(key).stream())
                .flatMap(addon -> Stream.of("data", "stringData")
                        .map(addon::at)
                        .flatMap(data -> data.tree().keySet().stream()
                                .map(key -> new Addon(
                                        addon,
                                        data.child(key),
                                        addon.is(Kind.SECRET)
                                                ? SecretData.read(addon.root().tree(), key)
                                                        .orElse("")
                                                : data.child(key).string()))));
    }

    private static void ranges(Check.Scope scope) {
        firstNodes(scope).forEach(node -> {
            List<RangeRules.Range> pods = RangeRules.pods(node.setup());
            addonsOf(node.cluster().orElseThrow(), scope.objects()).forEach(addon -> {
                String text = COMMENT.matcher(addon.text()).replaceAll("");
                PLUGINS.stream()
                        .filter(plugin -> plugin.sign().matcher(text).find())
                        .forEach(plugin -> plugin.range()
                                .matcher(text)
                                .results()
                                .map(found -> found.group(1))
                                .forEach(given -> Cidr.parse(given)
                                        .ifPresent(cidr -> pods.stream()
                                                .filter(range ->
                                                        range.cidr().address().isV6()
                                                                == cidr.address()
                                                                        .isV6())
                                                .filter(range -> plugin.holdsPods()
                                                        ? !cidr.covers(range.cidr())
                                                        : !range.cidr().covers(cidr))
                                                .forEach(range -> scope.warning(
                                                        addon.subject(),
                                                        addon.field(),
                                                        plugin.name() + " is given "
                                                                + (addon.subject()
                                                                                .is(Kind.SECRET)
                                                                        ? "another range"
                                                                        : given)
                                                                + ", but the cluster's pod range is " + range.text()
                                                                + (plugin.holdsPods()
                                                                        ? ", so it crashes on each node"
                                                                        : ", so kube-proxy takes its Pods for outsiders")
                                                                + "; make them the same")))));
            });
        });
    }

    private static Map<Key, List<Subject>> groupsByCluster(Inventory objects) {
        Map<Key, List<Subject>> groups = new HashMap<>();
        Stream.of(Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE)
                .flatMap(objects::all)
                .forEach(group -> objects.clusterOf(group)
                        .ifPresent(cluster -> groups.computeIfAbsent(cluster.key(), key -> new ArrayList<>())
                                .add(group)));
        return groups;
    }

    private static void capacity(Check.Scope scope) {
        Map<Key, List<Subject>> groups = groupsByCluster(scope.objects());
        firstNodes(scope).forEach(node -> {
            Subject cluster = node.cluster().orElseThrow();
            long nodes = groups.getOrDefault(cluster.key(), List.of()).stream()
                    .filter(group -> group.is(Kind.CONTROL_PLANE) || group.is(Kind.DEPLOYMENT))
                    .mapToLong(AddonChecks::mostReplicas)
                    .sum();
            RangeRules.pods(node.setup())
                    .forEach(
                            range -> RangeRules.capacity(node.setup(), range)
                                    .filter(capacity -> capacity <= nodes)
                                    .ifPresent(
                                            capacity -> scope.warning(
                                                    range.inCluster() ? cluster : node.holder(),
                                                    range.field(),
                                                    range.text() + " has parts for " + capacity + " of the "
                                                            + (nodes + 1)
                                                            + " nodes that the cluster has during a rollout,"
                                                            + " and most network plugins do not start on a node without one; use a larger range")));
        });
    }

    private static long mostReplicas(Subject group) {
        String bound =
                group.at("metadata.annotations").child(Keys.AUTOSCALER_MAX).string();
        return Math.max(
                group.at(GroupField.REPLICAS).integerOr(1), bound.matches("\\d{1,9}") ? Long.parseLong(bound) : 0);
    }

    private static void cloudController(Check.Scope scope) {
        Inventory objects = scope.objects();
        Map<Subject, Boolean> hasController = new HashMap<>();
        GuestChecks.nodesOf(objects, scope.run()).forEach(node -> {
            Field argument = node.setup().kubeadm().kubeletArgument(node.setup().step(), "cloud-provider");
            if (argument.string().equals("external")
                    && objects.isWhole()
                    && !node.cluster()
                            .map(cluster -> hasController.computeIfAbsent(
                                    cluster, unused -> mayHaveController(cluster, objects)))
                            .orElse(true)) {
                scope.warning(
                        node.holder(),
                        argument,
                        "the Nodes keep a taint and have no address until a cloud controller has seen them, and nothing here"
                                + " installs one; the provider needs none, so remove this argument");
            }
        });
    }

    private static boolean mayHaveController(Subject cluster, Inventory objects) {
        return ReferenceChecks.addonsOf(cluster, objects).anyMatch(objects::lacks)
                || Stream.concat(
                                addonsOf(cluster, objects).map(Addon::text),
                                objects
                                        .controlPlaneOf(cluster)
                                        .map(found -> found.kubeadm().scripts())
                                        .stream())
                        .anyMatch(text -> CLOUD_CONTROLLER.matcher(text).find());
    }

    private static void healthChecks(Check.Scope scope) {
        Inventory objects = scope.objects();
        Map<Key, List<Subject>> groups = groupsByCluster(objects);
        objects.all(Kind.HEALTH_CHECK)
                .forEach(check -> objects.clusterOf(check)
                        .filter(cluster -> objects.isWhole()
                                && objects.controlPlaneOf(cluster).isPresent())
                        .ifPresent(cluster -> {
                            Field field = check.at(HealthCheckField.SELECTOR);
                            LabelSelector selector = ResourceSets.selectorIn(field);
                            if (selector.requirements().stream()
                                            .noneMatch(requirement -> GENERATED.contains(requirement.key()))
                                    && groups.getOrDefault(cluster.key(), List.of()).stream()
                                            .noneMatch(group -> selector.matches(labelsOf(group, cluster)))) {
                                scope.warning(
                                        check,
                                        field,
                                        "no machine that these objects make has such labels, so none is checked; select a pool by "
                                                + Keys.DEPLOYMENT_NAME + ", or the control plane by "
                                                + Keys.CONTROL_PLANE);
                            }
                        }));
    }

    private static Tree labelsOf(Subject group, Subject cluster) {
        Tree labels = (group.is(Kind.MACHINE) ? group.at("metadata.labels") : group.at(GroupField.TEMPLATE_LABELS))
                .tree()
                .with(Keys.CLUSTER_NAME, cluster.key().name());
        if (group.is(Kind.CONTROL_PLANE)) {
            return labels.with(Keys.CONTROL_PLANE, "")
                    .with(Keys.CONTROL_PLANE_NAME, group.key().name());
        }
        return group.is(Kind.DEPLOYMENT)
                ? labels.with(Keys.DEPLOYMENT_NAME, group.key().name())
                : labels;
    }
}
