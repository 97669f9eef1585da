package dev.microvm.sdk.testing.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.testing.Eventually;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Runs two writers again and again, a request at a time, until they have met in every order that can matter.
 *
 * <p>Two requests commute unless they reach the same object and one of them writes. So it tries one order of each class
 * of equivalent orders, by dynamic partial-order reduction with sleep sets (Flanagan and Godefroid, 2005).
 */
final class Interleavings {
    /** A request, as far as its order matters. An empty name stands for a list, and an empty kind for everything. */
    record Access(String kind, String name, boolean writes) {
        boolean conflictsWith(Access other) {
            return (writes || other.writes)
                    && (kind.isEmpty()
                            || other.kind.isEmpty()
                            || (kind.equals(other.kind)
                                    && (name.isEmpty() || other.name.isEmpty() || name.equals(other.name))));
        }
    }

    /** A writer's work. It must call the gate before each request, and must do the same whenever it is told the same. */
    interface Writer {
        void run(Consumer<Access> gate);
    }

    /** One moment of a run, at which each writer that has not finished waits to send a request. */
    private static final class Choice {
        final List<Optional<Access>> next;
        final Set<Integer> asleep;
        final Set<Integer> tried = new HashSet<>();
        final Set<Integer> toTry = new HashSet<>();
        int writer;
        int interruptions;

        Choice(List<Optional<Access>> next, Set<Integer> asleep) {
            this.next = next;
            this.asleep = asleep;
        }

        Access access() {
            return next.get(writer).orElseThrow();
        }
    }

    private final int mostInterruptions;
    private final List<Choice> choices = new ArrayList<>();
    private boolean begun;

    /** Leaves out the orders in which a writer that could go on is made to wait more often than this. */
    Interleavings(int mostInterruptions) {
        this.mostInterruptions = mostInterruptions;
    }

    /** Moves on to the next order, and tells whether there is one. */
    boolean advance() {
        if (!begun) {
            begun = true;
            return true;
        }
        while (!choices.isEmpty()) {
            Choice last = choices.get(choices.size() - 1);
            int other = 1 - last.writer;
            if (last.toTry.contains(other)
                    && !last.tried.contains(other)
                    && !last.asleep.contains(other)
                    && interruptionsUpTo(choices.size() - 1, other) <= mostInterruptions) {
                choose(choices.size() - 1, other);
                return true;
            }
            choices.remove(choices.size() - 1);
        }
        return false;
    }

    /** Runs both writers to their ends in the present order, and returns that order. */
    String run(Writer first, Writer second) {
        List<Gate> gates = List.of(new Gate(first), new Gate(second));
        List<Optional<Access>> next =
                new ArrayList<>(gates.stream().map(Gate::awaitNext).toList());
        StringBuilder order = new StringBuilder();
        boolean isNew = true;
        for (int step = 0; next.stream().anyMatch(Optional::isPresent); step++) {
            if (step < choices.size()) {
                assertThat(next).as("the requests after %s", order).isEqualTo(choices.get(step).next);
            } else {
                isNew = isNew && addChoice(List.copyOf(next));
            }
            int writer = isNew ? choices.get(step).writer : next.get(0).isPresent() ? 0 : 1;
            Access access = next.get(writer).orElseThrow();
            order.append("\n%c %s %s %s"
                    .formatted('A' + writer, access.writes() ? "WRITES" : "reads", access.kind(), access.name()));
            gates.get(writer).open.release();
            next.set(writer, gates.get(writer).awaitNext());
        }
        markRaces();
        return order.toString();
    }

    /** Goes on with the same writer if it can. Returns false if all that can follow has been seen in another order. */
    private boolean addChoice(List<Optional<Access>> next) {
        Set<Integer> asleep = new HashSet<>();
        int writer = 0;
        if (!choices.isEmpty()) {
            Choice before = choices.get(choices.size() - 1);
            writer = before.writer;
            int other = 1 - writer;
            if ((before.asleep.contains(other) || before.tried.contains(other))
                    && !before.next.get(other).orElseThrow().conflictsWith(before.access())) {
                asleep.add(other);
            }
        }
        writer = next.get(writer).isPresent() ? writer : 1 - writer;
        if (asleep.contains(writer)) {
            return false;
        }
        choices.add(new Choice(next, asleep));
        choose(choices.size() - 1, writer);
        return true;
    }

    private void choose(int step, int writer) {
        Choice choice = choices.get(step);
        choice.interruptions = interruptionsUpTo(step, writer);
        choice.writer = writer;
        choice.tried.add(writer);
    }

    private int interruptionsUpTo(int step, int writer) {
        if (step == 0) {
            return 0;
        }
        Choice before = choices.get(step - 1);
        boolean interrupts = before.writer != writer
                && choices.get(step).next.get(before.writer).isPresent();
        return before.interruptions + (interrupts ? 1 : 0);
    }

    /** Asks for the other order of each request and the latest earlier one that it conflicts with. */
    private void markRaces() {
        int[] seenOfOther = {-1, -1};
        for (int step = 0; step < choices.size(); step++) {
            Choice later = choices.get(step);
            for (int earlier = step - 1; earlier > seenOfOther[later.writer]; earlier--) {
                Choice choice = choices.get(earlier);
                if (choice.writer != later.writer && choice.access().conflictsWith(later.access())) {
                    seenOfOther[later.writer] = earlier;
                    choice.toTry.add(later.writer);
                    // That may be one interruption too many, so also let it run before the other last took over.
                    int start = earlier;
                    while (start > 0 && choices.get(start - 1).writer == choice.writer) {
                        start--;
                    }
                    choices.get(start).toTry.add(later.writer);
                }
            }
        }
    }

    /** Holds a writer's thread before each request. */
    private static final class Gate {
        final Semaphore open = new Semaphore(0);
        private final BlockingQueue<Optional<Access>> arrivals = new LinkedBlockingQueue<>();
        private final CompletableFuture<Boolean> work;

        Gate(Writer writer) {
            work = Eventually.inBackground(() -> {
                writer.run(access -> {
                    arrivals.add(Optional.of(access));
                    open.acquireUninterruptibly();
                });
                return true;
            });
            var unused = work.whenComplete((done, failure) -> arrivals.add(Optional.empty()));
        }

        /** Returns the writer's next request, or nothing once it has finished. */
        Optional<Access> awaitNext() {
            try {
                Optional<Access> next = arrivals.take();
                if (next.isEmpty()) {
                    work.join();
                }
                return next;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError(e);
            }
        }
    }
}
