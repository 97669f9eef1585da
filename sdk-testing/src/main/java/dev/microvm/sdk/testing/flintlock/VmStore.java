package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.internal.wire.Ulid;
import dev.microvm.sdk.model.host.MicrovmSpec;
import io.grpc.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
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
        return readable(
                find(uid)
                        .orElseThrow(() -> Status.UNKNOWN
                                .withDescription(activity.get() + "microvm spec //" + uid + " not found")
                                .asRuntimeException()),
                activity);
    }

    private static StoredVm readable(StoredVm vm, Supplier<String> activity) {
        if (vm.plan().isUnreadable()) {
            MicrovmSpec spec = vm.view().spec();
            throw Status.UNKNOWN
                    .withDescription(activity.get() + "unexpected vmid format: " + spec.namespace() + "/" + spec.id()
                            + "/" + vm.uid())
                    .asRuntimeException();
        }
        return vm;
    }

    /** Lists as the daemon does: in no order, and with an empty part of the filter matching everything. */
    List<StoredVm> list(String namespace, String id) {
        List<StoredVm> found = new ArrayList<>();
        for (StoredVm vm : all()) {
            MicrovmSpec spec = vm.view().spec();
            if ((namespace.isEmpty() || namespace.equals(spec.namespace())) && (id.isEmpty() || id.equals(spec.id()))) {
                found.add(readable(vm, () -> "getting all microvms: "));
            }
        }
        Collections.shuffle(found, new Random(found.size()));
        return found;
    }

    /** Returns the microVM as it was first stored, although it may have been started since. */
    StoredVm create(Plan plan) {
        StoredVm vm;
        synchronized (this) {
            // The count keeps the uids of one millisecond in the order of their making.
            vm = StoredVm.pending(plan, Ulid.of(Instant.now(), uidPrefix, ++uidCount), settings.recent);
            byUid.put(vm.uid(), vm);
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
                remove(uid);
            }
        }
    }

    /** Does the work that the daemon's worker has to do for a microVM, if there is any. */
    void advance(String uid) {
        change(uid, vm -> {
            if (vm.isIn(MicrovmState.DELETING)) {
                return null;
            }
            if (!vm.isIn(MicrovmState.PENDING) || vm.plan().isUnreadable()) {
                return vm;
            }
            return vm.plan().canStart(settings.missingImages)
                    ? vm.created(settings.recent, random, linkIndexes)
                    : vm.afterFailed(StoredVm.ATTEMPTS);
        });
    }

    void failAttempts(String uid, int attempts) {
        change(uid, vm -> vm.afterFailed(attempts));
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
