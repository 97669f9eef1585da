package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.model.internal.support.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a description as a tree with columns. */
final class DescriptionTree {
    private record Node(String name, List<String> cells, List<Node> children) {}

    private static final List<String> HEADINGS = List.of("NAME", "PHASE", "READY", "VERSION", "HOST", "AGE");

    private DescriptionTree() {}

    static String print(AbstractClusterDescription cluster) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        addRows(nodeOf(cluster), "", "", rows);
        int[] widths = new int[HEADINGS.size()];
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(i -> widths[i] = Math.max(widths[i], row.get(i).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i ->
                                row.get(i) + " ".repeat(widths[i] - row.get(i).length() + 2))
                        .collect(Collectors.joining())
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    private static Node nodeOf(AbstractClusterDescription cluster) {
        List<Node> parts = new ArrayList<>();
        cluster.infrastructure().ifPresent(name -> parts.add(new Node("MicrovmCluster/" + name, List.of(), List.of())));
        cluster.controlPlane().ifPresent(group -> parts.add(nodeOf(cluster.controlPlaneKind() + "/", group)));
        List<Node> pools = cluster.pools().stream()
                .map(pool -> nodeOf("MachineDeployment/", pool))
                .toList();
        if (!pools.isEmpty()) {
            parts.add(new Node("Workers", List.of(), pools));
        }
        if (!cluster.otherMachines().isEmpty()) {
            parts.add(new Node("Other", List.of(), nodesOf(cluster.otherMachines())));
        }
        ClusterStatus status = cluster.status();
        int ready = status.controlPlane().ready() + status.workers().ready();
        int desired = status.controlPlane().desired() + status.workers().desired();
        List<String> cells = List.of(
                status.phase() + (status.paused() ? " (paused)" : ""),
                ready + "/" + desired,
                status.kubernetesVersion().orElse(""),
                "",
                age(cluster.age()));
        return new Node("Cluster/" + status.name(), cells, parts);
    }

    private static Node nodeOf(String prefix, MachineGroup group) {
        String ready = group.counts().ready() + "/" + group.counts().desired();
        List<String> cells = List.of("", ready, group.kubernetesVersion().orElse(""), "", age(group.age()));
        return new Node(prefix + group.name(), cells, nodesOf(group.machines()));
    }

    private static List<Node> nodesOf(List<MachineDescription> machines) {
        return machines.stream()
                .map(machine -> new Node(
                        "Machine/" + machine.name(),
                        List.of(
                                machine.phase(),
                                machine.ready() ? "yes" : "no",
                                machine.kubernetesVersion().orElse(""),
                                machine.host().orElse(""),
                                age(machine.age())),
                        List.of()))
                .toList();
    }

    private static String age(Duration age) {
        return Durations.format(Duration.ofSeconds(age.toSeconds()));
    }

    private static void addRows(Node node, String branch, String trunk, List<List<String>> rows) {
        rows.add(Stream.concat(Stream.of(branch + node.name()), node.cells().stream())
                .toList());
        for (int i = 0; i < node.children().size(); i++) {
            boolean last = i == node.children().size() - 1;
            addRows(node.children().get(i), trunk + (last ? "└─" : "├─"), trunk + (last ? "  " : "│ "), rows);
        }
    }
}
