package dev.microvm.sdk.examples.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.Microvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A command from the settings that acts on one microVM. The microVM is passed in environment variables, never in the
 * command line.
 *
 * @param name the key in the settings, which messages show instead of the command line, since that may hold a secret
 */
record GuestCommand(String name, List<String> words, Path directory) {
    private static final int TIMEOUT_SECONDS = 60;

    /** Fails the scenario unless the program succeeds. */
    void run(String host, Microvm microvm) {
        CommandResult result = attempt(host, microvm);
        if (!result.succeeded()) {
            throw new Scenario.Failed(name + " exited with " + result.exitCode() + ": " + result.stdout());
        }
    }

    /** Returns the exit code, with both output streams as the standard output. */
    CommandResult attempt(String host, Microvm microvm, String... arguments) {
        // An interrupted run must still restore what it has broken.
        boolean interrupted = Thread.interrupted();
        try {
            Path output = Files.createTempFile("acceptance", ".out");
            try {
                ProcessBuilder builder = new ProcessBuilder(Stream.concat(words.stream(), Stream.of(arguments))
                                .toList())
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile());
                builder.environment()
                        .putAll(Map.of(
                                "MICROVM_HOST", host,
                                "MICROVM_NAMESPACE", microvm.spec().namespace(),
                                "MICROVM_ID", microvm.spec().id(),
                                "MICROVM_UID", microvm.uid()));
                int exitCode = await(builder.start());
                return CommandResult.of(exitCode, new String(Files.readAllBytes(output), UTF_8));
            } finally {
                Files.delete(output);
            }
        } catch (IOException e) {
            throw new Scenario.Failed("Could not run " + name + ": " + e.getMessage());
        } catch (InterruptedException e) {
            interrupted = true;
            throw new Scenario.Failed("Interrupted while running " + name);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private int await(Process process) throws IOException, InterruptedException {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                throw new Scenario.Failed(name + " did not end within " + TIMEOUT_SECONDS + " seconds");
            }
            return process.exitValue();
        } finally {
            process.destroyForcibly();
        }
    }
}
