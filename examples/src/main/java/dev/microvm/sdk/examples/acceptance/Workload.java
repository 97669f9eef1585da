package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.model.ResourceTypes.NODE;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.model.Unstructured;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The inside of a cluster under test, which the SDK's own status never looks at. */
interface Workload {

    /** Returns a line for each Node, as {@link #line} writes it. */
    SortedSet<String> nodes();

    void deleteNode(String name);

    /** Returns a Node's labels as {@code key=value}, its taints as {@code key:effect}, and its capacity as {@code pods N}. */
    Set<String> factsOf(String node);

    static String line(String name, Object kubeletVersion, boolean ready) {
        return name + " " + kubeletVersion + (ready ? " Ready" : " NotReady");
    }

    /** Returns the workload behind the cluster's own kubeconfig. */
    static Workload connect(ClusterHandle cluster) {
        return new Workload() {
            @Override
            public SortedSet<String> nodes() {
                return call(client -> client.resources(NODE).list().stream()
                        .map(node -> line(
                                node.name(),
                                node.get("status", "nodeInfo", "kubeletVersion").orElse(""),
                                Conditions.<Unstructured>isTrue("Ready").isMetBy(node)))
                        .collect(Collectors.toCollection(TreeSet::new)));
            }

            @Override
            public void deleteNode(String name) {
                Scenario.expect(
                        "the Node's deletion",
                        true,
                        call(client -> client.resources(NODE).delete(name)));
            }

            @Override
            public Set<String> factsOf(String name) {
                Unstructured node = call(client -> client.resources(NODE).get(name));
                Set<String> facts = new TreeSet<>(
                        Set.of("pods " + node.get("status", "capacity", "pods").orElse("")));
                node.labels().forEach((key, value) -> facts.add(key + "=" + value));
                for (Object taint :
                        node.get("spec", "taints").orElse("") instanceof List<?> taints ? taints : List.of()) {
                    if (taint instanceof Map<?, ?> fields) {
                        facts.add(fields.get("key") + ":" + fields.get("effect"));
                    }
                }
                return facts;
            }

            /** The endpoint moves between machines, so each call has a connection of its own. */
            private <T> T call(Function<MicrovmClient, T> call) {
                try (MicrovmClient client = MicrovmClient.builder()
                        .kubeconfigText(cluster.kubeconfig())
                        .build()) {
                    return call.apply(client);
                }
            }
        };
    }
}
