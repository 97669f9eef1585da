package dev.microvm.sdk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.flintlock.CloudInit;
import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.SpecFiles;
import dev.microvm.sdk.flintlock.WaitOptions;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs one microVM on a flintlock host, call by call. {@link Job} shows the shorter way. */
@CommandLine.Command(
        name = "microvm",
        description = "Creates one microVM on one host, waits, runs a command in it and deletes it.")
final class OneMicrovm implements Callable<Integer> {
    /** Longer than the 220 seconds that a host may take to delete a microVM that is failing. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private HostOptions options = new HostOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "SPEC.json",
            description = "A spec as grpcurl or hammertime takes it, or - for standard input.")
    private @Nullable Path file;

    @Option(
            names = "--host-provider",
            paramLabel = "NAME",
            description = "The fake host's default: firecracker or cloudhypervisor.")
    private String hostProvider = VmProvider.FIRECRACKER.value();

    @Override
    public Integer call() throws IOException {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        Optional<HostAccess> access = options.access(command.commandLine());
        MicrovmSpec spec = spec();
        if (access.isPresent()) {
            try (FlintlockClient host = FlintlockClient.connect(access.get())) {
                return run(host, spec, out);
            }
        }
        out.println("Using an in-memory fake host: no real one is touched.");
        try (FakeFlintlock fake = FakeFlintlock.start().defaultProvider(VmProvider.of(hostProvider));
                FlintlockClient host =
                        FakeHostOptions.prepare(fake, options.token()).client()) {
            return run(host, spec, out);
        }
    }

    private static int run(FlintlockClient host, MicrovmSpec spec, PrintWriter out) throws IOException {
        String uid = host.create(spec).uid();
        out.println("Created " + spec.namespace() + "/" + spec.id() + " on " + host.endpoint() + " as " + uid);
        // Unlike a finally block, this does not let a failed deletion hide the failure before it.
        Closeable deletion = () -> delete(host, uid, out);
        try (deletion) {
            Microvm vm = host.awaitCreated(uid, WaitOptions.of(PATIENCE).withMaxRetries(2));
            out.println("It is running with " + vm.spec().vcpu() + " vCPUs and "
                    + vm.spec().memoryMb() + " MB");
            if (!spec.allowGuestAgent()) {
                out.println("Running no command, since the spec does not set allow_guest_agent");
                return 0;
            }
            host.awaitGuestAgent(uid, PATIENCE);
            CommandResult result = host.exec(uid, Command.of("uname", "-a"));
            out.println("$ uname -a");
            out.print(result.stdout() + result.stderr());
            result.agentError().ifPresent(out::println);
            out.println("It exited with " + result.exitCode());
            return result.succeeded() ? 0 : 1;
        }
    }

    private static void delete(FlintlockClient host, String uid, PrintWriter out) {
        out.println("Deleting " + uid);
        try {
            host.deleteAndWait(uid, PATIENCE);
        } catch (MicrovmException e) {
            out.println("The microVM may be left on the host. " + e.getMessage());
            throw e;
        }
        out.println("Deleted " + uid);
    }

    private MicrovmSpec spec() throws IOException {
        if (file != null) {
            return file.toString().equals("-")
                    ? SpecFiles.parse(new String(System.in.readAllBytes(), UTF_8))
                    : SpecFiles.read(file);
        }
        return sampleSpec();
    }

    /** Returns a spec for the fake host. No registry has these images, so a real host needs a spec file. */
    static MicrovmSpec sampleSpec() {
        MicrovmSpec spec = MicrovmSpec.builder()
                .id("example")
                .memoryMb(2048)
                .kernel(KernelSpec.of("registry.example/kernel:6.1", "boot/vmlinux"))
                .rootVolume(VolumeSpec.ofImage("root", "registry.example/ubuntu:24.04"))
                .addNetworkInterface(InterfaceSpec.tap("eth1"))
                .allowGuestAgent(true)
                .build();
        return CloudInit.builder().hostname("example").build().applyTo(spec);
    }
}
