package dev.microvm.sdk.testing;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.codec.TypeFields;
import dev.microvm.sdk.testing.internal.controller.Gateway;
import java.util.List;

/** Writes the objects that make the microVM provider appear installed and healthy. */
final class ProviderObjects {
    private static final String NAMESPACE = "capmvm-system";
    private static final String NAME = "capmvm-controller-manager";
    private static final Tree LABELS = Tree.of("control-plane", "controller-manager");

    private ProviderObjects() {}

    static void install(Gateway server, ProviderRelease release) {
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
        Tree.Builder counts = Tree.builder();
        for (String field :
                List.of("observedGeneration", "replicas", "updatedReplicas", "readyReplicas", "availableReplicas")) {
            counts.put(field, 1);
        }
        Tree deployment = Tree.of(
                "spec",
                Tree.of("replicas", 1, "selector", Tree.of("matchLabels", LABELS), "template", pod),
                "status",
                counts.build());
        Tree running = Tree.of("phase", "Running", "conditions", List.of(Tree.of("type", "Ready", "status", "True")));
        server.create(ResourceTypes.NAMESPACE, named(ResourceTypes.NAMESPACE, NAMESPACE, Tree.EMPTY));
        server.install(ResourceTypes.DEPLOYMENT, named(ResourceTypes.DEPLOYMENT, NAME, deployment));
        server.install(ResourceTypes.POD, named(ResourceTypes.POD, NAME + "-1", pod.with("status", running)));
    }

    private static Tree named(ResourceType<?> type, String name, Tree content) {
        Tree object =
                TypeFields.complete(content, type.apiVersion(), type.kind()).withAt(name, "metadata", "name");
        return type.namespaced() ? object.withAt(NAMESPACE, "metadata", "namespace") : object;
    }
}
