package dev.microvm.sdk.testing.internal.apiserver.models;

import static dev.microvm.sdk.testing.internal.apiserver.models.Defaults.fill;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the server itself puts into a Service, a Pod or a Job. Each method takes the object and, for an update, the old one. */
public final class Allocations {
    private static final int FIRST_NODE_PORT = 30_000;
    private static final int NODE_PORTS = 2768;
    /** The addresses of 10.96.0.0/12, less the first 256, which are for fixed ones. */
    private static final int ADDRESSES = (1 << 20) - 256;

    private static final AtomicInteger NEXT_ADDRESS = new AtomicInteger();
    private static final AtomicInteger NEXT_NODE_PORT = new AtomicInteger();

    private Allocations() {}

    public static Tree service(Tree service, @Nullable Tree old) {
        Tree spec = service.tree("spec");
        Tree before = old == null ? Tree.EMPTY : old.tree("spec");
        if (spec.string("type").equals("ExternalName")) {
            return service;
        }
        spec = fill(spec, before.get("clusterIP"), "clusterIP");
        spec = spec.containsKey("clusterIP") ? spec : spec.with("clusterIP", nextAddress());
        spec = fill(spec, List.of(spec.string("clusterIP")), "clusterIPs");
        spec = fill(fill(spec, List.of("IPv4"), "ipFamilies"), "SingleStack", "ipFamilyPolicy");
        if (hasNodePorts(spec)) {
            return service.with(
                    "spec",
                    spec.with(
                            "ports",
                            spec.trees("ports").stream()
                                    .map(port -> withNodePort(port, before))
                                    .toList()));
        }
        return service.with(
                "spec",
                hasNodePorts(before)
                        ? spec.without("externalTrafficPolicy")
                                .without("allocateLoadBalancerNodePorts")
                                .with(
                                        "ports",
                                        spec.trees("ports").stream()
                                                .map(port -> port.without("nodePort"))
                                                .toList())
                        : spec);
    }

    static boolean hasNodePorts(Tree spec) {
        return List.of("NodePort", "LoadBalancer").contains(spec.string("type"));
    }

    private static String nextAddress() {
        int offset = 256 + Math.floorMod(NEXT_ADDRESS.incrementAndGet(), ADDRESSES);
        return "10." + (96 + (offset >> 16)) + "." + ((offset >> 8) & 255) + "." + (offset & 255);
    }

    private static Tree withNodePort(Tree port, Tree oldSpec) {
        Tree result = port;
        for (Tree old : oldSpec.trees("ports")) {
            result = old.string("name").equals(port.string("name"))
                    ? fill(result, old.get("nodePort"), "nodePort")
                    : result;
        }
        return result.containsKey("nodePort")
                ? result
                : result.with(
                        "nodePort", FIRST_NODE_PORT + Math.floorMod(NEXT_NODE_PORT.incrementAndGet(), NODE_PORTS));
    }

    public static Tree pod(Tree pod, @Nullable Tree old) {
        return old != null
                ? pod
                : pod.with("status", Tree.of("phase", "Pending", "qosClass", qualityOfService(pod.tree("spec"))));
    }

    private static String qualityOfService(Tree spec) {
        boolean any = false;
        boolean all = true;
        for (Tree container : Stream.concat(spec.trees("containers").stream(), spec.trees("initContainers").stream())
                .toList()) {
            for (String resource : List.of("cpu", "memory")) {
                String request = container.string("resources", "requests", resource);
                any |= !request.isEmpty();
                all &= !request.isEmpty() && request.equals(container.string("resources", "limits", resource));
            }
        }
        return !any ? "BestEffort" : all ? "Guaranteed" : "Burstable";
    }

    public static Tree job(Tree job, @Nullable Tree old) {
        if (old != null || job.isTrue("spec", "manualSelector")) {
            return job;
        }
        String uid = job.string("metadata", "uid");
        String name = job.string("metadata", "name");
        Tree labels = Tree.of(
                        "batch.kubernetes.io/controller-uid",
                        uid,
                        "batch.kubernetes.io/job-name",
                        name,
                        "controller-uid",
                        uid,
                        "job-name",
                        name)
                .toBuilder()
                .putAll(job.tree("spec", "template", "metadata", "labels"))
                .build();
        return fill(
                job.withAt(labels, "spec", "template", "metadata", "labels"),
                uid,
                "spec",
                "selector",
                "matchLabels",
                "batch.kubernetes.io/controller-uid");
    }
}
