package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the controllers on the thread of whichever request gave them work, until none is left. */
public final class Controllers {
    private static final Logger LOG = LoggerFactory.getLogger(Controllers.class);

    private record Task(Controller controller, Key key) {}

    private final Queue<Change> changes;
    private final List<Controller> controllers;
    private final Set<Task> tasks = new LinkedHashSet<>();

    /** Creates the controllers. {@code changes} is the queue into which the store puts its changes. */
    public Controllers(Backend backend, Queue<Change> changes) {
        this.changes = changes;
        controllers = List.of(
                new CrdController(backend),
                new GarbageCollector(backend),
                new RoleAggregator(backend),
                new NamespaceController(backend, this::runLater));
    }

    /** Returns once the controllers have processed every write so far. */
    public synchronized void settle() {
        while (true) {
            for (Change change = changes.poll(); change != null; change = changes.poll()) {
                for (Controller controller : controllers) {
                    controller.observe(change, key -> tasks.add(new Task(controller, key)));
                }
            }
            if (tasks.isEmpty()) {
                return;
            }
            Task task = tasks.iterator().next();
            tasks.remove(task);
            try {
                task.controller().reconcile(task.key());
            } catch (Failure e) {
                LOG.debug("A controller's write to {} was refused with {}", task.key(), e.code());
            }
        }
    }

    /** Runs something that empties the store, while no controller is at work. */
    public synchronized void resetAround(Runnable emptyStore) {
        changes.clear();
        controllers.forEach(Controller::reset);
        emptyStore.run();
    }

    private synchronized void runLater(Controller controller, Key key) {
        tasks.add(new Task(controller, key));
        settle();
    }
}
