package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.HostCapacity;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.internal.wire.Ulid;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.flintlock.DaemonText;
import dev.microvm.sdk.model.internal.flintlock.NameRules;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The microVMs of one host. The listener is told of each change after it is made, with no lock held. */
final class VmStore {
    private final HostSettings settings;
    private final Consumer<Microvm> listener;
    private final Map<String, StoredVm> byUid = new LinkedHashMap<>();
    private final SplittableRandom random = new SplittableRandom();
    private final AtomicInteger linkIndexes = new AtomicInteger(3);
    private final long uidPrefix = random.nextLong();
    private long uidCount;
    private boolean workerStopped;

    /** The host's own clock, and the time that it has been told to reach. */
    private Duration now = Duration.ZERO;

    private Duration target = Duration.ZERO;

    VmStore(HostSettings settings, Consumer<Microvm> listener) {
        this.settings = settings;
        this.listener = listener;
    }

    synchronized List<StoredVm> all() {
        return List.copyOf(byUid.values());
    }

    synchronized Optional<StoredVm> find(String uid) {
        return Optional.ofNullable(byUid.get(uid));
    }

    /** Returns a microVM, or throws what the daemon answers to a get. */
    StoredVm get(String uid) {
        return read(uid, () -> "getting microvm: error attempting to locate microvm with uid: " + uid + ": ");
    }

    private StoredVm read(String uid, Supplier<String> activity) {
        if (NameRules.breaksFilter(uid)) {
            throw failure(activity.get() + DaemonText.badSearch(""));
        }
        return readable(
                find(uid).orElseThrow(() -> failure(activity.get() + "microvm spec //" + uid + " not found")),
                () -> activity.get() + "getting vm spec from store: ");
    }

    private static StoredVm readable(StoredVm vm, Supplier<String> activity) {
        if (vm.plan().isUnreadable()) {
            MicrovmSpec spec = vm.view().spec();
            throw failure(activity.get() + "unmarshalling json content to microvm: parsing vmid from string: "
                    + "unexpected vmid format: " + spec.namespace() + "/" + spec.id() + "/" + vm.uid());
        }
        return vm;
    }

    private static StatusRuntimeException failure(String text) {
        return Status.UNKNOWN.withDescription(text).asRuntimeException();
    }

    /** Lists as the daemon does: in no order, and with an empty part of the filter matching everything. */
    List<StoredVm> list(String namespace, String id) {
        String activity = "getting all microvms: error attempting to list microvms: map["
                + (id.isEmpty() ? "" : "name:" + id + " ") + "namespace:" + namespace + "]: ";
        if (NameRules.breaksFilter(namespace) || NameRules.breaksFilter(id)) {
            throw failure(activity + "walking content store: " + DaemonText.BAD_FILTER);
        }
        List<StoredVm> found = new ArrayList<>();
        for (StoredVm vm : all()) {
            MicrovmSpec spec = vm.view().spec();
            if ((namespace.isEmpty() || namespace.equals(spec.namespace())) && (id.isEmpty() || id.equals(spec.id()))) {
                found.add(readable(vm, () -> activity + "getting microvm spec: "));
            }
        }
        Collections.shuffle(found, new Random(found.size()));
        return found;
    }

    /** Returns the microVM as it was first stored, although it may have been started since. */
    StoredVm create(Plan plan) {
        StoredVm vm;
        synchronized (this) {
            // The counter keeps uids from the same millisecond in creation order.
            vm = StoredVm.pending(plan, Ulid.of(Instant.now().plus(now), uidPrefix, ++uidCount), settings.recent);
            byUid.put(vm.uid(), vm);
            workerStopped |= plan.stopsWorker();
        }
        listener.accept(vm.view());
        if (!settings.createsHeld) {
            advance(vm.uid());
        }
        return vm;
    }

    void delete(String uid) {
        read(uid, () -> "deleting microvm: checking to see if spec exists: ");
        if (!settings.forgetsDelete.getAndSet(false)) {
            change(uid, StoredVm::deleting);
            if (!settings.deletesHeld) {
                advance(uid);
            }
        }
    }

    /** Does the work that the daemon's worker has to do for a microVM, if there is any and it is due. */
    void advance(String uid) {
        change(uid, vm -> {
            boolean waits = settings.backsOff && vm.due().compareTo(now) > 0;
            if (waits || workerStopped || vm.plan().isLostToWorker()) {
                return vm;
            }
            if (vm.isIn(MicrovmState.DELETING)) {
                return vm.plan().hasUsableFolder() ? null : afterFailure(vm);
            }
            if (!vm.isIn(MicrovmState.PENDING)) {
                return vm;
            }
            return vm.plan().canStart(settings) && fits(vm)
                    ? vm.created(settings.recent, random, linkIndexes)
                    : afterFailure(vm);
        });
    }

    private boolean fits(StoredVm wanted) {
        HostCapacity capacity = settings.capacity;
        if (capacity == null) {
            return true;
        }
        // A microVM that has started uses capacity until it is gone.
        List<MicrovmSpec> specs = byUid.values().stream()
                .filter(vm -> vm.uid().equals(wanted.uid())
                        || (!vm.isIn(MicrovmState.FAILED)
                                && vm.view().status().kernelMount().isPresent()))
                .map(vm -> vm.view().spec())
                .toList();
        return specs.stream().mapToLong(MicrovmSpec::vcpu).sum() <= capacity.vcpu()
                && specs.stream().mapToLong(MicrovmSpec::memoryMb).sum() <= capacity.memoryMb();
    }

    private StoredVm afterFailure(StoredVm vm) {
        int left = StoredVm.ATTEMPTS - vm.view().status().retries();
        return left > 0 ? vm.afterFailed(settings.backsOff ? 1 : left, now) : vm;
    }

    /** Moves the clock from each end of a back-off to the next, so that listeners see every attempt in its order. */
    void advanceClock(Duration time) {
        synchronized (this) {
            target = target.plus(time);
        }
        while (tick()) {
            all().stream()
                    .filter(vm -> !(vm.isIn(MicrovmState.DELETING) ? settings.deletesHeld : settings.createsHeld))
                    .forEach(vm -> advance(vm.uid()));
        }
    }

    /** Moves the clock to the next end of a back-off or to its target, and returns false if it was there already. */
    private synchronized boolean tick() {
        Duration before = now;
        now = byUid.values().stream()
                .map(StoredVm::due)
                .filter(due -> due.compareTo(before) > 0 && due.compareTo(target) < 0)
                .min(Comparator.naturalOrder())
                .orElse(target);
        return !now.equals(before);
    }

    /** Tells whether a microVM's guest works and shares no MAC address with another guest on this host. */
    synchronized boolean hasWorkingGuest(String uid) {
        StoredVm vm = byUid.get(uid);
        return vm != null
                && vm.isIn(MicrovmState.CREATED)
                && vm.plan().guestWorks()
                && byUid.values().stream()
                        .filter(other -> !other.uid().equals(uid)
                                && other.isIn(MicrovmState.CREATED)
                                && !other.plan().exits())
                        .allMatch(other -> Collections.disjoint(
                                other.plan().addresses(), vm.plan().addresses()));
    }

    void failAttempts(String uid, int attempts) {
        change(uid, vm -> vm.afterFailed(attempts, now));
    }

    void remove(String uid) {
        change(uid, vm -> null);
    }

    /** Replaces a microVM that exists with its successor, or removes it if that is null. */
    private void change(String uid, Function<StoredVm, @Nullable StoredVm> successor) {
        StoredVm before;
        StoredVm after;
        synchronized (this) {
            before = byUid.get(uid);
            after = byUid.computeIfPresent(uid, (key, vm) -> successor.apply(vm));
        }
        if (before != null
                && (after == null || after.view().version() != before.view().version())) {
            listener.accept((after == null ? before : after).view());
        }
    }
}
