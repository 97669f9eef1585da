package dev.microvm.sdk.testing.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A temporary folder and the programs that run in it. Both go at {@link #close}, or when the JVM shuts down. */
final class Workspace implements AutoCloseable {
    private static final int LOG_LINES = 5;

    private final Path assets;
    private final Path folder;
    private final Map<String, Process> running = new HashMap<>();
    private final Thread shutdownHook = new Thread(this::cleanUp, "real-api-server-shutdown");
    private boolean closed;

    Workspace(Path assets) {
        this.assets = assets.toAbsolutePath();
        try {
            folder = Files.createTempDirectory("real-api-server");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    static boolean has(Path assets, String program) {
        return Files.isExecutable(assets.resolve(program));
    }

    boolean has(String program) {
        return has(assets, program);
    }

    void write(String name, String text) {
        try {
            Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a program, after killing its last run. */
    synchronized void start(String program, List<String> arguments) {
        requireOpen();
        Optional.ofNullable(running.remove(program)).ifPresent(Workspace::kill);
        List<String> command = new ArrayList<>(List.of(assets.resolve(program).toString()));
        command.addAll(arguments);
        try {
            running.put(
                    program,
                    new ProcessBuilder(command)
                            .directory(folder.toFile())
                            .redirectErrorStream(true)
                            .redirectOutput(log(program).toFile())
                            .start());
        } catch (IOException e) {
            throw new IllegalStateException("Cannot start " + command.get(0), e);
        }
    }

    synchronized void requireRunning(String program) {
        Process process = running.get(program);
        if (process == null || !process.isAlive()) {
            throw new IllegalStateException(program + " has stopped: " + lastWords(program));
        }
    }

    /** Returns the end of a program's output. */
    String lastWords(String program) {
        try {
            List<String> lines =
                    new String(Files.readAllBytes(log(program)), UTF_8).lines().toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()));
        } catch (IOException e) {
            return "its log cannot be read";
        }
    }

    @Override
    public void close() {
        cleanUp();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException expected) {
            // The JVM is shutting down already, and the hook has nothing left to do.
        }
    }

    private synchronized void cleanUp() {
        if (closed) {
            return;
        }
        closed = true;
        stopAndDelete(0);
    }

    /** Kills the programs and empties the folder. */
    synchronized void clear() {
        requireOpen();
        stopAndDelete(1);
    }

    /**
     * Kills the programs and deletes the files. The walk starts with the folder itself, so a {@code keep} of 1 keeps
     * the folder.
     */
    private void stopAndDelete(int keep) {
        running.values().forEach(Workspace::kill);
        running.clear();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(keep).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The server is closed");
        }
    }

    private Path log(String program) {
        return folder.resolve(program + ".log");
    }

    private static void kill(Process process) {
        process.destroyForcibly().onExit().join();
    }
}
