package dev.microvm.sdk.examples.acceptance;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The suite's command line. */
@Command(
        name = "acceptance",
        description = "Creates, changes and deletes a cluster and microVMs on your own hardware, and reports on each.")
public final class Acceptance implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "SETTINGS.yaml", description = "Where to run: see docs/acceptance.md.")
    private @Nullable Path file;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Run only these scenarios.")
    private List<String> only = List.of();

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        List<String> known = Scenarios.ALL.stream().map(Scenario::name).toList();
        if (!known.containsAll(only)) {
            throw new ParameterException(command.commandLine(), "--only takes any of " + String.join(", ", known));
        }
        List<Scenario> chosen = Scenarios.ALL.stream()
                .filter(scenario -> only.isEmpty() || only.contains(scenario.name()))
                .toList();
        Settings settings = Settings.read(requireNonNull(file));

        // Ctrl-C interrupts the scenario, and the JVM then waits for the clean-up.
        Thread main = Thread.currentThread();
        CompletableFuture<@Nullable Void> finished = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            main.interrupt();
            finished.join();
        }));
        try (MicrovmClient client = MicrovmClient.fromKubeconfig(settings.kubeconfig());
                FlintlockFleet fleet = FlintlockFleet.create(FlintlockClient::connect)) {
            fleet.setHosts(settings.hosts());
            return Suite.run(chosen, Testbed.open(settings, client, fleet, Workload::connect, out)) ? 0 : 1;
        } finally {
            finished.complete(null);
        }
    }
}
