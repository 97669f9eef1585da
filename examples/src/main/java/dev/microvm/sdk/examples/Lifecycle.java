package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** One cluster from its creation to its deletion. */
@Command(
        name = "lifecycle",
        description = "Creates a cluster, scales it, upgrades it by a minor version, and deletes it.")
final class Lifecycle implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(45);

    @Spec
    private @Nullable CommandSpec command;

    @ArgGroup(exclusive = false)
    private Target.@Nullable Server server;

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        try (Target target = Target.open(server, ClusterApiVersion.V1BETA1, out)) {
            Clusters clusters = target.client().clusters();
            ClusterBlueprint lab = Lab.blueprint();
            if (clusters.find(lab.name()).isPresent()) {
                throw new AlreadyExistsException("There is already a cluster named " + lab.name()
                        + ", which this program would change and delete");
            }

            out.println("\n== Create");
            ClusterHandle cluster = clusters.apply(lab);
            out.println(cluster.lastStep());
            cluster.awaitReady(PATIENCE, out::println);
            out.println("The same blueprint again: " + clusters.plan(lab));

            out.println("\n== Scale to 8 workers");
            cluster.scale("general", 8);
            cluster.awaitReady(PATIENCE, out::println);

            out.println("\n== Upgrade to v1.34.1");
            out.println(cluster.upgrade(Upgrade.of("v1.34.1", "registry.example/node:1.34.1")));
            // The wait upgrades the pool once the control plane is done.
            cluster.awaitReady(PATIENCE, out::println);
            out.println(cluster.describe());

            out.println("\n== Delete");
            cluster.delete();
            cluster.awaitDeleted(PATIENCE, out::println);
            Optional<Integer> left =
                    target.hosts().map(hosts -> hosts.microvms().size());
            out.println("Deleted."
                    + left.map(count -> " MicroVMs left on the hosts: " + count).orElse(""));
            return left.orElse(0) == 0 ? 0 : 1;
        }
    }
}
