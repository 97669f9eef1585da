package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.RunningMicrovm;
import dev.microvm.sdk.flintlock.SpecFiles;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import dev.microvm.sdk.testing.flintlock.GuestProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A CI job on a microVM, from start to end. */
@CommandLine.Command(
        name = "job",
        description = "Launches a microVM, copies a folder in, runs a command there, and copies the result out.")
final class Job implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private HostOptions options = new HostOptions();

    @Option(names = "--spec", paramLabel = "SPEC.json", description = "The microVM, which must set allow_guest_agent.")
    private @Nullable Path specFile;

    @Option(names = "--run", paramLabel = "SCRIPT", description = "What to run in /src. The default is make.")
    private String script = "make";

    @Parameters(index = "0", paramLabel = "SOURCE", description = "The folder that becomes /src.")
    private Path source = Path.of("");

    @Parameters(index = "1", paramLabel = "RESULT", description = "Where to put /src/out.")
    private Path result = Path.of("");

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        Optional<HostAccess> access = options.access(command.commandLine());
        if (access.isPresent()) {
            try (FlintlockClient host = FlintlockClient.connect(access.get())) {
                return run(host, out);
            }
        }
        out.println("Using an in-memory fake host: no real one is touched, and the script is not run.");
        try (FakeFlintlock fake =
                        FakeFlintlock.start().onExec(asked -> asked.directory().isPresent(), Job::listSources);
                FlintlockClient host = fake.client()) {
            return run(host, out);
        }
    }

    private int run(FlintlockClient host, PrintWriter out) {
        MicrovmSpec spec = specFile == null ? OneMicrovm.sampleSpec() : SpecFiles.read(specFile);
        try (RunningMicrovm vm = host.launch(spec, Duration.ofMinutes(5))) {
            out.println("Launched " + vm.microvm().uid() + " on " + vm.endpoint());
            vm.copyIn(source, "/src");
            CommandResult build = vm.exec(Command.shell(script).withDirectory("/src"));
            out.println(build.stdout() + build.stderr() + "The script exited with " + build.exitCode());
            if (!build.succeeded()) {
                return 1;
            }
            vm.copyOut("/src/out", result);
            out.println("The result is in " + result);
            return 0;
        }
    }

    /** Stands in for the script on the fake. */
    private static int listSources(GuestProcess process) throws IOException {
        List<String> names;
        try (Stream<Path> files = Files.walk(process.file("/src"))) {
            names = files.filter(Files::isRegularFile)
                    .map(Path::toString)
                    .sorted()
                    .toList();
        }
        Files.write(Files.createDirectories(process.file("out")).resolve("sources.txt"), names);
        process.print("Listed the sources in out/sources.txt\n");
        return 0;
    }
}
