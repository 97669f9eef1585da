package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.internal.copy.GuestScripts;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The guests of one host: which of them can be reached, and the scripts that stand in for their programs. */
final class Guests {
    static final Duration NO_TIMEOUT = Duration.ofSeconds(Integer.MAX_VALUE);

    /** The first word of each simple command in a shell script, after any assignments. */
    private static final Pattern PROGRAM =
            Pattern.compile("(?:^|[;&|(\\n])\\s*+(?:(?:\\w+=\\S*+|exec|then|else|do|if|!)\\s++)*+([^\\s;&|()<>]++)");

    private final VmStore store;
    private final HostSettings settings;
    private final Alarms alarms;
    private final List<Map.Entry<Predicate<Command>, GuestScript>> scripts = new CopyOnWriteArrayList<>();
    private final Queue<Command> commands = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = DaemonThreads.pool("fake-flintlock-guest");
    private final Map<GuestCall<?, ?>, Map.Entry<String, String>> running = new ConcurrentHashMap<>();
    private @Nullable GuestFiles files;
    private volatile GuestScript sshd = process -> {
        process.print("SSH-2.0-FakeFlintlock\r\n");
        return 0;
    };

    Guests(VmStore store, HostSettings settings, Alarms alarms) {
        this.store = store;
        this.settings = settings;
        this.alarms = alarms;
    }

    void script(Predicate<Command> matches, GuestScript script) {
        scripts.add(0, Map.entry(matches, script));
    }

    void sshd(GuestScript script) {
        sshd = script;
    }

    GuestScript sshd() {
        return sshd;
    }

    List<Command> commands() {
        return List.copyOf(commands);
    }

    /** Runs the script for a process's command. */
    int exec(GuestProcess process) throws IOException, InterruptedException {
        Command command = process.command();
        commands.add(command);
        for (Map.Entry<Predicate<Command>, GuestScript> script : scripts) {
            if (script.getKey().test(command)) {
                return script.getValue().run(process);
            }
        }
        if (isCopy(command)) {
            return files().copy(process);
        }
        if (command.program().equals("true")) {
            return 0;
        }
        process.reportAgentError("start: exec: \"" + command.program() + "\": executable file not found in $PATH");
        return 127;
    }

    /**
     * Tells whether a command runs a program, directly or in a shell script. The scripts that implement copies do not
     * count.
     */
    static boolean runs(Command command, String program) {
        return !isCopy(command)
                && (command.program().equals(program)
                        || PROGRAM.matcher(shellScript(command))
                                .results()
                                .anyMatch(word -> word.group(1).equals(program)));
    }

    private static boolean isCopy(Command command) {
        return List.of(GuestScripts.PACK, GuestScripts.UNPACK).contains(shellScript(command));
    }

    private static String shellScript(Command command) {
        boolean isShell = command.program().matches("(.*/)?(ba|da|a)?sh")
                && command.args().size() > 1
                && command.args().get(0).matches("-[a-z]*c");
        return isShell ? command.args().get(1) : "";
    }

    Path file(String uid, String path) {
        return files().path(uid, path);
    }

    private synchronized GuestFiles files() {
        if (files == null) {
            files = new GuestFiles();
        }
        return files;
    }

    /** Ends the calls to a microVM that no longer exists, as happens when its hypervisor exits. */
    void endCallsIfGone(String uid) {
        if (store.find(uid).isEmpty()) {
            running.forEach((call, target) -> {
                if (target.getKey().equals(uid)) {
                    call.end(Status.UNKNOWN.withDescription(target.getValue() + "EOF"));
                }
            });
        }
    }

    /** Throws the daemon's answer unless a microVM's agent can be reached. */
    void reach(String uid, String dialling) {
        StoredVm vm = store.get(uid);
        if (vm.view().status().vsockPath().isEmpty()) {
            throw Status.FAILED_PRECONDITION
                    .withDescription("microvm was not created with guest agent access enabled")
                    .asRuntimeException();
        }
        if (!vm.isIn(MicrovmState.CREATED)) {
            throw Status.FAILED_PRECONDITION
                    .withDescription("microvm is not ready (state: " + vm.view().state() + ")")
                    .asRuntimeException();
        }
        if (settings.agentsHeld || vm.plan().exits()) {
            throw Status.UNKNOWN
                    .withDescription(dialling + "handshake read: EOF")
                    .asRuntimeException();
        }
    }

    /**
     * Runs a script in the background, and ends the call when it ends or its time is up.
     *
     * @param onExit takes the exit code
     * @param broken what the daemon puts before the cause of a broken connection to the agent
     */
    void run(GuestCall<?, ?> call, GuestScript script, GuestProcess process, IntConsumer onExit, String broken) {
        try {
            Future<Integer> exit = threads.submit(() -> script.run(process));
            running.put(call, Map.entry(process.uid(), broken));
            call.onEnd(() -> {
                running.remove(call);
                exit.cancel(true);
            });
            endCallsIfGone(process.uid());
            threads.execute(() -> call.end(supervise(exit, process.command().timeout(), onExit, broken)));
        } catch (RejectedExecutionException e) {
            call.end(Status.UNAVAILABLE.withDescription("the host is closed"));
        }
    }

    private Status supervise(Future<Integer> exit, Duration timeout, IntConsumer onExit, String broken) {
        try {
            onExit.accept(exit.get(timeout.toSeconds(), TimeUnit.SECONDS));
            return Status.OK;
        } catch (TimeoutException e) {
            onExit.accept(128 + 15);
            return Status.OK;
        } catch (InterruptedException | CancellationException e) {
            return Status.UNAVAILABLE.withDescription("the host is closed");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            return cause instanceof IOException || cause instanceof InterruptedException
                    ? Status.UNKNOWN.withDescription(broken + cause.getMessage())
                    : alarms.add("an exception from a guest's script: " + cause, cause);
        }
    }

    synchronized void close() {
        threads.shutdownNow();
        if (files != null) {
            files.close();
        }
    }
}
