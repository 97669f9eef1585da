package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.simulation.Simulation;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Creates the cluster that some files describe. */
@Command(
        name = "create",
        description = "Creates a cluster from manifests or a blueprint, and waits until every machine is Running.")
final class Create implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
    private static final List<VmProvider> PROVIDERS = List.of(VmProvider.FIRECRACKER, VmProvider.CLOUD_HYPERVISOR);

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private final InputFiles files = new InputFiles();

    @Option(
            names = "--host-provider",
            paramLabel = "NAME",
            description = "The hosts' default provider: firecracker or cloudhypervisor.")
    private @Nullable String hostProvider;

    @ArgGroup(exclusive = false)
    private Target.@Nullable Server server;

    @Override
    public Integer call() {
        CommandLine program = requireNonNull(command).commandLine();
        PrintWriter out = program.getOut();
        Optional<VmProvider> provider = Optional.ofNullable(hostProvider).map(VmProvider::of);
        if (!provider.stream().allMatch(PROVIDERS::contains)) {
            throw new ParameterException(program, "--host-provider is one of " + PROVIDERS + ", not " + hostProvider);
        }
        Manifests documents = files.documents();
        Validator.Builder validator = Validator.builder();
        provider.ifPresent(validator::hostProvider);
        Report report = validator.build().validate(documents);
        report.throwIfErrors();
        report.warnings().forEach(out::println);

        try (Target target = Target.open(server, versionOf(documents), out)) {
            target.hosts().ifPresent(hosts -> provider.ifPresent(hosts::defaultProvider));
            ClusterApiVersion version = target.client().provider().status().clusterApiVersions().stream()
                    .reduce((older, newer) -> newer)
                    .orElse(ClusterApiVersion.V1BETA1);
            ClusterHandle cluster = target.client().clusters().apply(BlueprintFiles.render(documents, version));
            boolean running = await(cluster, target.simulation(), new Progress(out));
            out.println();
            out.println(cluster.describe());
            if (!running) {
                program.getErr().println("\nThe cluster is stuck. The simulated controllers met these errors:");
                target.simulation()
                        .orElseThrow()
                        .errors()
                        .forEach(error -> program.getErr().println("  " + error));
                program.getErr().println("\n" + cluster.diagnose());
            }
            return running ? 0 : 1;
        }
    }

    /**
     * Waits for the machines. With a simulation it stops early once the controllers are idle, since nothing more will
     * happen.
     */
    private static boolean await(ClusterHandle cluster, Optional<Simulation> simulation, Progress progress) {
        if (simulation.isEmpty()) {
            cluster.awaitRunning(PATIENCE, progress);
            return true;
        }

        while (true) {
            try {
                cluster.awaitRunning(LOOK_AGAIN, progress);
                return true;
            } catch (WaitTimeoutException e) {
                ClusterStatus before = cluster.status();
                simulation.get().awaitIdle(PATIENCE);
                if (!before.settled() && cluster.status().equals(before)) {
                    return false;
                }
            }
        }
    }

    private static ClusterApiVersion versionOf(Manifests documents) {
        boolean newer = documents.resources().stream()
                .anyMatch(object -> object.apiVersion().equals("cluster.x-k8s.io/v1beta2"));
        return newer ? ClusterApiVersion.V1BETA2 : ClusterApiVersion.V1BETA1;
    }
}
