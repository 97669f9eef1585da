package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the host for each of a fleet's launches. */
final class Placement {
    /** A host that takes longer than this to list its microVMs is skipped until it answers. */
    private static final Duration SLOW = Duration.ofSeconds(2);

    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(2));

    private final Supplier<Collection<FleetClient>> members;
    private final Map<String, HostCapacity> capacities = new HashMap<>();
    private final Map<FleetClient, Candidate> candidates = new HashMap<>();
    private long changes;

    private final class Candidate {
        private final FleetClient host;
        private final HostLoad load = new HostLoad();
        private CompletableFuture<Boolean> listing = CompletableFuture.completedFuture(true);
        private Deadline listDeadline = Deadline.after(Duration.ZERO);
        private boolean hasListed;
        private @Nullable Throwable failure;

        Candidate(FleetClient host) {
            this.host = host;
        }

        /**
         * Prepares a list request unless one is in flight, which all launches then share. The caller runs the returned
         * task after releasing the lock.
         */
        Runnable refresh() {
            if (!listing.isDone()) {
                return () -> {};
            }
            long number = load.beginList();
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            listing = done;
            listDeadline = Deadline.after(failure == null ? SLOW : Duration.ZERO);
            return () -> {
                var unused = host.listLater("").handle((microvms, e) -> done.complete(listed(number, microvms, e)));
            };
        }

        private boolean listed(long number, List<Microvm> microvms, @Nullable Throwable e) {
            synchronized (Placement.this) {
                boolean wasPassedOver = failure != null || listDeadline.hasPassed();
                failure = e == null ? null : Futures.cause(e);
                if (e == null) {
                    hasListed = true;
                    load.endList(number, microvms);
                    if (wasPassedOver) {
                        changed();
                    }
                }
                return true;
            }
        }

        boolean answers() {
            return hasListed && failure == null && (listing.isDone() || !listDeadline.hasPassed());
        }

        /** Returns how many microVMs of a size fit, if the host's capacity is declared. */
        OptionalDouble room(HostLoad.Size wanted) {
            HostCapacity capacity = capacities.get(host.endpoint());
            HostLoad.Size used = load.used();
            return capacity == null
                    ? OptionalDouble.empty()
                    : OptionalDouble.of(Math.min(
                            (double) (capacity.vcpu() - used.vcpu()) / wanted.vcpu(),
                            (double) (capacity.memoryMb() - used.memoryMb()) / wanted.memoryMb()));
        }

        String describe() {
            HostCapacity capacity = capacities.get(host.endpoint());
            if (!answers()) {
                return failure == null ? host.endpoint() + " is slow to answer" : String.valueOf(failure.getMessage());
            }
            return host.endpoint() + " uses " + load.used()
                    + (capacity == null ? "" : ", of " + new HostLoad.Size(capacity.vcpu(), capacity.memoryMb()));
        }
    }

    private record Choice(Candidate candidate, HostLoad.Claim claim) {}

    Placement(Supplier<Collection<FleetClient>> members) {
        this.members = members;
    }

    synchronized void setCapacity(String endpoint, HostCapacity capacity) {
        capacities.put(endpoint, capacity);
        changed();
    }

    /** Wakes the launches that wait for room. */
    synchronized void changed() {
        changes++;
        notifyAll();
    }

    RunningMicrovm launch(MicrovmSpec spec, Deadline deadline) {
        // Validate first, so that a spec that no host could run fails without waiting for a host.
        Outgoing unused = Outgoing.of(spec);
        String activity = "waiting for a host with " + HostLoad.Size.of(spec) + " free for " + Outgoing.name(spec);
        Map<FleetClient, MicrovmException> refusals = new LinkedHashMap<>();
        for (int round = 1; ; round++) {
            long seen = awaitLists(deadline, activity);
            for (Choice choice = choose(spec, refusals.keySet());
                    choice != null;
                    choice = choose(spec, refusals.keySet())) {
                Launches launches = choice.candidate().host.launches();
                Launches.Handle handle;
                try {
                    handle = launches.awaitCreate(create(choice, spec), spec, deadline);
                } catch (MicrovmException e) {
                    if (e instanceof OutcomeUnknownException
                            || e instanceof WaitTimeoutException
                            || e.reason().equals(Reason.INTERRUPTED)) {
                        throw e;
                    }
                    refusals.put(choice.candidate().host, e);
                    continue;
                }
                return launches.awaitStart(handle, deadline);
            }
            throwIfAllRefusedPermanently(refusals);
            if (deadline.hasPassed()) {
                throw new WaitTimeoutException(Summaries.of(deadline.timedOut(activity), describe(refusals)));
            }
            refusals.values().removeIf(Placement::isTransient);
            awaitChange(seen, Collections.min(List.of(BACKOFF.after(round), deadline.remaining())), activity);
        }
    }

    private CompletableFuture<Launches.Handle> create(Choice choice, MicrovmSpec spec) {
        return choice.candidate().host.launches().create(spec).whenComplete((handle, failure) -> {
            synchronized (this) {
                choice.candidate()
                        .load
                        .created(
                                choice.claim(),
                                handle == null ? "" : handle.microvm().uid());
            }
        });
    }

    /** Refreshes every host's list of microVMs, and returns the value that {@code changes} had beforehand. */
    private long awaitLists(Deadline deadline, String activity) {
        Map<CompletableFuture<?>, Deadline> lists = new HashMap<>();
        List<Runnable> requests = new ArrayList<>();
        long seen;
        synchronized (this) {
            seen = changes;
            Collection<FleetClient> hosts = members.get();
            candidates.keySet().retainAll(Set.copyOf(hosts));
            for (FleetClient host : hosts) {
                Candidate candidate = candidates.computeIfAbsent(host, Candidate::new);
                requests.add(candidate.refresh());
                lists.put(candidate.listing, candidate.listDeadline);
            }
        }
        requests.forEach(Runnable::run);
        lists.forEach((list, listDeadline) -> Futures.await(
                list,
                listDeadline.remaining().compareTo(deadline.remaining()) < 0 ? listDeadline : deadline,
                activity));
        return seen;
    }

    /**
     * Chooses a host and reserves capacity on it, or returns null if none fits. Hosts with a declared capacity come
     * first, ordered by free capacity. The others follow, least used first.
     */
    private synchronized @Nullable Choice choose(MicrovmSpec spec, Set<FleetClient> refused) {
        HostLoad.Size wanted = HostLoad.Size.of(spec);
        return candidates.values().stream()
                .filter(candidate -> candidate.answers()
                        && !refused.contains(candidate.host)
                        && candidate.room(wanted).orElse(1) >= 1)
                .min(Comparator.<Candidate>comparingDouble(
                                candidate -> -candidate.room(wanted).orElse(0))
                        .thenComparingLong(candidate -> candidate.load.used().memoryMb())
                        .thenComparingLong(candidate -> candidate.load.used().vcpu())
                        .thenComparing(candidate -> candidate.host.endpoint()))
                .map(candidate -> new Choice(candidate, candidate.load.claim(spec)))
                .orElse(null);
    }

    /** Throws if every host has refused the launch with an error that is not transient. */
    private synchronized void throwIfAllRefusedPermanently(Map<FleetClient, MicrovmException> refusals) {
        if (!refusals.isEmpty()
                && refusals.keySet().containsAll(candidates.keySet())
                && refusals.values().stream().noneMatch(Placement::isTransient)) {
            throw refusals.values().iterator().next();
        }
    }

    private static boolean isTransient(MicrovmException refusal) {
        return !(refusal instanceof InvalidException || refusal.reason().equals(Reason.UNSUPPORTED));
    }

    private synchronized List<String> describe(Map<FleetClient, MicrovmException> refusals) {
        List<String> hosts = candidates.values().stream()
                .sorted(Comparator.comparing(candidate -> candidate.host.endpoint()))
                .map(candidate -> Optional.ofNullable(refusals.get(candidate.host))
                        .map(Throwable::getMessage)
                        .orElseGet(candidate::describe))
                .toList();
        return hosts.isEmpty() ? List.of("the fleet has no host") : hosts;
    }

    private synchronized void awaitChange(long seen, Duration longest, String activity) {
        Deadline deadline = Deadline.after(longest);
        try {
            while (changes == seen && !deadline.hasPassed()) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            }
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, activity);
        }
    }
}
