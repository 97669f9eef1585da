package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.testing.apiserver.RecordedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holds the rights that the manual lists for each call against the requests that the call makes. */
class LeastRbacTest {
    private static final Path MANUAL = Path.of("..", "docs", "clusters.md");

    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    @Test
    void everyCallStaysWithinItsRows() throws IOException {
        ClusterBlueprint blueprint = withTokens(LAB, "!", "host-a");
        ClusterHandle cluster = lab.clusters.named("lab");

        check("plan", () -> lab.clusters.plan(blueprint));
        check(
                "apply",
                () -> lab.clusters.apply(
                        blueprint.toBuilder().addWorkerPool("spare", 1).build()));
        check("awaitRunning", () -> cluster.awaitRunning(PATIENCE));
        check("apply", () -> lab.clusters.apply(blueprint));
        check("scale", () -> cluster.scale("general", 1));
        check("scaleControlPlane", () -> cluster.scaleControlPlane(3));
        check("awaitReady", () -> cluster.awaitReady(PATIENCE));
        check("status", cluster::status);
        check("describe", cluster::describe);
        check("find", () -> lab.clusters.find("lab"));
        check("list", lab.clusters::list);
        check("kubeconfig", cluster::kubeconfig);
        check("hosts", cluster::hosts);
        check("pause", cluster::pause);
        check("upgrade", () -> cluster.upgrade(Upgrade.of("v1.34.1", image("v1.34.1"))));
        check("hasMoreSteps", cluster::hasMoreSteps);
        check("resume", cluster::resume);
        lab.simulation.awaitIdle(PATIENCE);
        check("delete", cluster::delete);
        check("releaseMachinesWithoutMicrovm", cluster::releaseMachinesWithoutMicrovm);
        check("awaitDeleted", () -> cluster.awaitDeleted(PATIENCE));
    }

    private void check(String call, Runnable action) throws IOException {
        Set<String> used = new TreeSet<>();
        lab.server.clearRequests();
        action.run();
        for (RecordedRequest request : lab.server.requests()) {
            // A watch that an earlier wait abandoned may reach the log late.
            if (!request.kind().isEmpty()
                    && (call.startsWith("await") || !request.verb().equals("watch"))) {
                String subresource = request.subresource().isEmpty() ? "" : "/" + request.subresource();
                used.add(request.verb() + " " + request.kind().toLowerCase(Locale.ROOT) + "s" + subresource);
            }
        }
        assertThat(used).as(call).isNotEmpty().isSubsetOf(granted(call));
    }

    private static Set<String> granted(String call) throws IOException {
        Set<String> rights = new TreeSet<>();
        for (String row :
                Files.readString(MANUAL).split("## Least RBAC", -1)[1].lines().toList()) {
            String[] cells = row.split(" ?\\| ?", -1);
            if (cells.length > 3 && cells[1].contains("`" + call + "`")) {
                for (String verb : cells[2].split(", ", -1)) {
                    Stream.of(cells[3].split(", ", -1)).forEach(resource -> rights.add(verb + " " + resource));
                }
                if (cells[1].endsWith("+")) {
                    rights.addAll(granted("status"));
                }
            }
        }
        return rights;
    }
}
