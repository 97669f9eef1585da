package dev.microvm.sdk.testing;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/** Writes the objects by which the microVM provider shows as installed and healthy. */
final class ProviderObjects {
    private static final String NAMESPACE = "capmvm-system";
    private static final String NAME = "capmvm-controller-manager";
    private static final Tree LABELS = Tree.of("control-plane", "controller-manager");

    private ProviderObjects() {}

    static void write(MicrovmClient client, ProviderRelease release) {
        Tree pod = Tree.of(
                "metadata", Tree.of("labels", LABELS),
                "spec",
                        Tree.of(
                                "containers",
                                List.of(Tree.of(
                                        "name",
                                        "manager",
                                        "image",
                                        "ghcr.io/liquidmetal-dev/cluster-api-provider-microvm:" + release))));
        client.resources(ResourceTypes.NAMESPACE).create(Unstructured.of(ResourceTypes.NAMESPACE, NAMESPACE));
        write(
                client.resources(ResourceTypes.DEPLOYMENT),
                Unstructured.of(ResourceTypes.DEPLOYMENT, NAME)
                        .with(
                                "spec",
                                Tree.of("replicas", 1, "selector", Tree.of("matchLabels", LABELS), "template", pod)),
                Tree.of(
                        "observedGeneration",
                        1,
                        "replicas",
                        1,
                        "updatedReplicas",
                        1,
                        "readyReplicas",
                        1,
                        "availableReplicas",
                        1));
        write(
                client.resources(ResourceTypes.POD),
                Unstructured.fromTree(pod).withName(NAME + "-1"),
                Tree.of("phase", "Running", "conditions", List.of(Tree.of("type", "Ready", "status", "True"))));
    }

    private static void write(Resources<Unstructured> kind, Unstructured object, Tree status) {
        kind.status().update(kind.create(object.withNamespace(NAMESPACE)).with("status", status));
    }
}
