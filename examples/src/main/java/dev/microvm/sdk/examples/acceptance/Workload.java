package dev.microvm.sdk.examples.acceptance;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The inside of a cluster under test, which the SDK's own status never looks at. */
interface Workload {
    ResourceType<Unstructured> NODE = ResourceType.of("v1", "Node", "nodes").clusterScoped();

    /** Returns a line for each Node, as {@link #line} writes it. */
    SortedSet<String> nodes();

    void deleteNode(String name);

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
