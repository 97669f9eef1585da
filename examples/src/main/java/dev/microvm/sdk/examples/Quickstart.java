package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Shows the SDK's main use case from end to end. */
@Command(name = "quickstart", description = "Validates and creates a cluster on the fakes, prints it, and deletes it.")
final class Quickstart implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        ClusterBlueprint lab = Lab.blueprint();

        Report report = Validator.create().validate(lab);
        out.println("Validated offline: " + report.findings().size() + " findings.");

        // On a real management cluster, the client is MicrovmClient.fromKubeconfig(path).
        try (FakeEnvironment fake = FakeEnvironment.start()) {
            out.println(Target.USING_FAKES);
            ClusterHandle cluster = fake.client().clusters().apply(lab);
            cluster.awaitReady(Duration.ofMinutes(15), new Progress(out));
            out.println();
            out.println(cluster.describe());
            out.println();

            cluster.delete();
            cluster.awaitDeleted(Duration.ofMinutes(5));
            int left = fake.hosts().microvms().size();
            out.println("Deleted. MicroVMs left on the hosts: " + left);
            return left == 0 ? 0 : 1;
        }
    }
}
