package dev.microvm.sdk.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.flintlock.internal.copy.GuestScripts;
import dev.microvm.sdk.flintlock.internal.copy.Packer;
import dev.microvm.sdk.flintlock.internal.copy.Unpacker;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.TaggedOutputStream;

/** Copies files to and from one guest, as a tar archive through a command. */
record Copies(Function<Command, RunningCommand> guest, String uid) {
    private static final int PIPE_BYTES = 1 << 20;

    void in(Path source, String target, CopyOptions options) {
        String lead = "Could not copy " + source + " to " + target + " in microVM " + uid + ": ";
        Command unpack = Command.shell(GuestScripts.UNPACK, absolute(target), ".microvm-copy-" + UUID.randomUUID());
        try {
            Path real = source.toRealPath();
            try (RunningCommand command = guest.apply(unpack.withTimeout(options.timeout()))) {
                Errors errors = new Errors();
                send(real, command.stdin());
                requireSuccess(command.await(OutputStream.nullOutputStream(), errors), errors, lead);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(lead + describe(e), e);
        }
    }

    /**
     * Writes the archive to the command's input. Local failures are thrown. A failed write to the guest is not, because
     * the command's result explains it.
     */
    private static void send(Path source, OutputStream stdin) throws IOException {
        TaggedOutputStream toGuest = new TaggedOutputStream(stdin);
        try {
            new Packer(toGuest)
                    .add(source, GuestScripts.CONTENT)
                    .addEmpty(GuestScripts.END)
                    .finish();
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw Interruptions.restore(e, "copying " + source);
            }
            if (!toGuest.isCauseOf(e)) {
                throw e;
            }
        }
    }

    void out(String source, Path target, CopyOptions options) {
        String lead = "Could not copy " + source + " from microVM " + uid + " to " + target + ": ";
        Command pack = Command.shell(GuestScripts.PACK, absolute(source)).withTimeout(options.timeout());
        Errors errors = new Errors();
        try (Unpacker unpacker = new Unpacker(target, options.maxBytes(), options.maxEntries());
                RunningCommand command = guest.apply(pack);
                PipedInputStream archive = new PipedInputStream(PIPE_BYTES)) {
            PipedOutputStream stdout = new PipedOutputStream(archive);
            CompletableFuture<CommandResult> result = new CompletableFuture<>();
            DaemonThreads.create("flintlock-copy", () -> receive(command, stdout, errors, result))
                    .start();
            try {
                unpacker.read(archive, Set.of(".", GuestScripts.SINGLE_FILE), Set.of());
                // What follows the archive's end is padding.
                if (archive.readNBytes(PIPE_BYTES).length == PIPE_BYTES) {
                    throw new IOException("the guest sent more than an archive");
                }
            } catch (InterruptedIOException e) {
                throw Interruptions.restore(e, "copying " + source);
            } catch (IOException | RuntimeException e) {
                // A failed command truncates the archive, so prefer the command's error.
                if (result.isDone()) {
                    requireSuccess(Futures.join(result), errors, lead);
                }
                throw e instanceof IOException known ? known : new IOException("the archive is malformed", e);
            }
            requireSuccess(Futures.join(result), errors, lead);
            unpacker.commit();
        } catch (IOException e) {
            throw new UncheckedIOException(lead + describe(e), e);
        }
    }

    /** Completes the result before the reader can see the end of the output. */
    private static void receive(
            RunningCommand command, OutputStream stdout, Errors errors, CompletableFuture<CommandResult> result) {
        try {
            result.complete(command.await(stdout, errors));
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        } finally {
            IOUtils.closeQuietly(stdout);
        }
    }

    private static void requireSuccess(CommandResult result, Errors errors, String lead) {
        if (result.exitCode() == GuestScripts.ABSENT) {
            throw new NotFoundException(lead + "the guest has no such file or directory");
        }
        if (!result.succeeded()) {
            String said = result.agentError().orElseGet(errors::text);
            throw new MicrovmException(
                    Reason.UNKNOWN,
                    lead
                            + (result.timedOut() ? "it timed out" : "the guest exited with code " + result.exitCode())
                            + (said.isEmpty() ? "" : ": " + said)
                            + (result.exitCode() == 127
                                    ? ". A copy needs sh, tar, mkdir, mv, rm and chmod in the guest"
                                    : ""));
        }
    }

    private static String absolute(String path) {
        if (!path.startsWith("/") || path.contains("\0")) {
            throw new IllegalArgumentException(
                    "A path in the guest must be absolute and hold no NUL, but is \"" + path + '"');
        }
        return path.replaceFirst("(?<=[^/])/+$", "");
    }

    /**
     * Adds the exception's type where needed, because the JDK's file exceptions often have only a path as their
     * message.
     */
    private static String describe(IOException e) {
        return e instanceof FileSystemException
                ? e.toString().replaceFirst("^java\\.nio\\.file\\.", "")
                : String.valueOf(e.getMessage());
    }

    /** Keeps the beginning of the command's standard error. */
    private static final class Errors extends OutputStream {
        private static final int KEPT_BYTES = 1000;

        private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

        @Override
        public void write(int value) {
            if (kept.size() < KEPT_BYTES) {
                kept.write(value);
            }
        }

        String text() {
            return kept.toString(UTF_8).replaceAll("\\p{Cntrl}+", " ").strip();
        }
    }
}
