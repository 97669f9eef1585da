package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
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

/** The guests of one host: which of them can be reached, and the scripts that stand in for their programs. */
final class Guests {
    static final Duration NO_TIMEOUT = Duration.ofSeconds(Integer.MAX_VALUE);

    private final VmStore store;
    private final HostSettings settings;
    private final Alarms alarms;
    private final List<Map.Entry<Predicate<Command>, GuestScript>> scripts = new CopyOnWriteArrayList<>();
    private final Queue<Command> commands = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = DaemonThreads.pool("fake-flintlock-guest");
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
        if (command.program().equals("true")) {
            return 0;
        }
        process.reportAgentError("start: exec: \"" + command.program() + "\": executable file not found in $PATH");
        return 127;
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
            call.onEnd(() -> exit.cancel(true));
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

    void close() {
        threads.shutdownNow();
    }
}
