package dev.microvm.sdk.flintlock;

import static dev.microvm.sdk.flintlock.Outgoing.name;

import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.transport.Action;
import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.flintlock.internal.transport.Failures;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.flintlock.DaemonText;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates microVMs exactly once, on a host whose create is not idempotent. */
final class Creator {
    private static final Logger LOG = LoggerFactory.getLogger(Creator.class);

    /** The failure reasons which guarantee that the host stored nothing. */
    private static final Set<Reason> REFUSALS =
            Set.of(Reason.INVALID, Reason.UNAUTHENTICATED, Reason.FORBIDDEN, Reason.UNSUPPORTED, Reason.ALREADY_EXISTS);

    private final Connection connection;
    private final Inventory inventory;

    /** The names for which an {@code ensure} is running, each with the latch that other threads wait on. */
    private final Map<String, CountDownLatch> ensuring = new ConcurrentHashMap<>();

    Creator(Connection connection, Inventory inventory) {
        this.connection = connection;
        this.inventory = inventory;
    }

    Microvm create(MicrovmSpec spec) {
        return new Creation(Outgoing.of(spec)).run();
    }

    Microvm ensure(MicrovmSpec unchecked) {
        Outgoing outgoing = Outgoing.of(unchecked);
        MicrovmSpec spec = outgoing.spec();
        CountDownLatch turn = takeTurn(name(spec));
        try {
            return oldest(spec).orElseGet(() -> yieldToOlder(new Creation(outgoing).run(), spec));
        } finally {
            ensuring.remove(name(spec));
            turn.countDown();
        }
    }

    private CountDownLatch takeTurn(String name) {
        CountDownLatch turn = new CountDownLatch(1);
        try {
            for (CountDownLatch rival = ensuring.putIfAbsent(name, turn);
                    rival != null;
                    rival = ensuring.putIfAbsent(name, turn)) {
                rival.await();
            }
            return turn;
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting to ensure " + name);
        }
    }

    private Optional<Microvm> oldest(MicrovmSpec spec) {
        return inventory.list(spec.namespace(), spec.id()).stream()
                .filter(Creator::isNotDeleting)
                .findFirst();
    }

    private static boolean isNotDeleting(Microvm vm) {
        return !vm.state().equals(MicrovmState.DELETING);
    }

    private Microvm yieldToOlder(Microvm own, MicrovmSpec spec) {
        try {
            Microvm oldest = oldest(spec).orElse(own);
            if (!oldest.uid().equals(own.uid())) {
                discard(own);
            }
            return oldest;
        } catch (MicrovmException e) {
            LOG.warn("Created {}, but could not look for a duplicate: {}", own.uid(), e.getMessage());
            return own;
        }
    }

    private void discard(Microvm duplicate) {
        try {
            inventory.delete(duplicate.uid(), connection.deadline());
        } catch (MicrovmException e) {
            LOG.warn("The duplicate {} of {} is left: {}", duplicate.uid(), name(duplicate.spec()), e.getMessage());
        }
    }

    /** The attempts to create one microVM. They all carry the same request mark and the same MAC addresses. */
    private final class Creation {
        private final MicrovmSpec spec;
        private final Action action;
        private final String mark;
        private final Deadline deadline = connection.deadline();

        /** True if a request got no answer, so that the host may still carry it out. */
        private boolean inDoubt;

        Creation(Outgoing outgoing) {
            this.spec = outgoing.spec();
            this.mark = outgoing.mark();
            this.action = new Action("create", name(spec), answer -> DaemonText.violations(answer, spec));
            outgoing.warnings().forEach(warning -> LOG.warn("MicroVM {} may not work: {}", name(spec), warning));
        }

        Microvm run() {
            try {
                return connection.retrying(deadline, connection.limits().maxAttempts(), this::attempt);
            } catch (MicrovmException e) {
                String advice = "; the microVM may exist, so call ensure rather than create";
                if (e.reason().equals(Reason.INTERRUPTED)) {
                    throw new MicrovmException(Reason.INTERRUPTED, e.getMessage() + advice, e);
                }
                throw inDoubt ? new OutcomeUnknownException(e.getMessage() + advice, e) : e;
            }
        }

        private Microvm attempt(int attempt) {
            ApiProto.CreateMicroVMRequest request = ApiProto.CreateMicroVMRequest.newBuilder()
                    .setMicrovm(SpecMapping.toProto(spec))
                    .build();
            Microvm created;
            try {
                created = inventory.read(
                        action,
                        connection
                                .once(action, MicroVMGrpc.getCreateMicroVMMethod(), request, deadline, attempt)
                                .getMicrovm());
            } catch (MicrovmException e) {
                if (REFUSALS.contains(e.reason())
                        || e.reason().equals(Reason.INTERRUPTED)
                        || Failures.wasNeverSent(e)) {
                    throw e;
                }
                inDoubt |= Failures.wasUnanswered(e);
                return recover(e);
            }
            if (inDoubt) {
                discardLateDuplicates(created);
            }
            return created;
        }

        /** Returns the microVM if the failed request created it after all, and otherwise throws the failure. */
        private Microvm recover(MicrovmException failure) {
            List<Microvm> marked;
            try {
                marked = marked(Integer.MAX_VALUE);
            } catch (MicrovmException | IllegalStateException e) {
                inDoubt = true;
                Reason reason = Thread.currentThread().isInterrupted() ? Reason.INTERRUPTED : Reason.OUTCOME_UNKNOWN;
                failure.addSuppressed(e);
                // This must not be an UnavailableException, which would be retried.
                throw new MicrovmException(
                        reason, failure.getMessage() + ", and then the host could not be searched", failure);
            }
            marked.stream().skip(1).forEach(Creator.this::discard);
            return marked.stream().findFirst().orElseThrow(() -> failure);
        }

        /** Deletes duplicates. The host may have carried out an unanswered request after the search for its microVM. */
        private void discardLateDuplicates(Microvm kept) {
            try {
                marked(connection.limits().maxAttempts()).stream()
                        .filter(vm -> !vm.uid().equals(kept.uid()))
                        .forEach(Creator.this::discard);
            } catch (MicrovmException e) {
                LOG.warn("Created {}, but could not look for a duplicate: {}", kept.uid(), e.getMessage());
            }
        }

        private List<Microvm> marked(int maxAttempts) {
            return inventory.list(
                    spec.namespace(),
                    spec.id(),
                    maxAttempts,
                    vm -> mark.equals(vm.getSpec().getMetadataOrDefault(SpecMapping.REQUEST_MARK, "")));
        }
    }
}
