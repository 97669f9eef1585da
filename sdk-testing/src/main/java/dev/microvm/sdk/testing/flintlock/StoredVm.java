package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.HostDevice;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.MicrovmStatus;
import dev.microvm.sdk.flintlock.Mount;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.flintlock.Additions;
import dev.microvm.sdk.model.internal.flintlock.Macs;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A microVM at one version, and its changes of state.
 *
 * @param view what a client reads
 * @param message the same on the wire
 * @param due the time on the host's clock at which the back-off after the last failed attempt ends
 */
record StoredVm(Plan plan, Microvm view, TypesProto.MicroVM message, Duration due) {
    /** The attempts that a host makes before it gives up. */
    static final int ATTEMPTS = 11;

    /** Each failed attempt lengthens the back-off by this much. */
    private static final Duration BACKOFF_STEP = Duration.ofSeconds(20);

    static StoredVm pending(Plan plan, String uid, boolean recent) {
        return of(
                plan,
                Microvm.builder()
                        .uid(uid)
                        .spec(StoredSpecs.accepted(plan, uid, recent))
                        .build(),
                Duration.ZERO);
    }

    private static StoredVm of(Plan plan, Microvm view, Duration due) {
        return new StoredVm(plan, view, VmMessages.of(view, plan.mark()), due);
    }

    String uid() {
        return view.uid();
    }

    boolean isIn(MicrovmState state) {
        return view.state().equals(state);
    }

    /** Starts the deletion, which resets the count of attempts but not the back-off. */
    StoredVm deleting() {
        return isIn(MicrovmState.DELETING)
                ? this
                : changed(view.status().withState(MicrovmState.DELETING).withRetries(0), 1, due);
    }

    StoredVm afterFailed(int attempts, Duration now) {
        if (isIn(MicrovmState.FAILED)) {
            return this;
        }
        int before = view.status().retries();
        boolean deleting = isIn(MicrovmState.DELETING);
        int retries = deleting ? before + attempts : Math.min(ATTEMPTS, before + attempts);
        boolean givesUp = !deleting && retries == ATTEMPTS;
        MicrovmState state = deleting ? MicrovmState.DELETING : givesUp ? MicrovmState.FAILED : MicrovmState.PENDING;
        // The daemon saves the last attempt, and then the state.
        return changed(
                view.status().withRetries(retries).withState(state),
                retries - before + (givesUp ? 1 : 0),
                now.plus(BACKOFF_STEP.multipliedBy(retries)));
    }

    private StoredVm changed(MicrovmStatus status, int versions, Duration nextDue) {
        return of(plan, view.withStatus(status).withVersion(view.version() + versions), nextDue);
    }

    StoredVm created(boolean recent, RandomGenerator random, AtomicInteger linkIndexes) {
        MicrovmSpec spec = view.spec();
        String directory = Additions.folder(spec, uid());
        MicrovmStatus.Builder status = MicrovmStatus.builder()
                .state(MicrovmState.CREATED)
                .kernelMount(directory(directory + "kernel"))
                .initrdMount(spec.initrd().map(initrd -> directory(directory + "initrd")));
        Stream.concat(spec.rootVolume().stream(), spec.additionalVolumes().stream())
                .filter(volume ->
                        volume.image().isPresent() || volume.virtiofsPath().isPresent())
                .forEach(volume -> status.putVolume(
                        volume.id(),
                        volume.virtiofsPath()
                                .map(StoredVm::directory)
                                .orElseGet(() -> Mount.builder()
                                        .source("/dev/mapper/flintlock-thinpool-snap-" + random.nextInt(1, 100_000))
                                        .blockDevice(true)
                                        .build())));
        for (InterfaceSpec nic : spec.networkInterfaces()) {
            status.putNetworkInterface(
                    nic.deviceId(),
                    HostDevice.builder()
                            .name((nic.type().equals(DeviceType.TAP) ? "fltap" : "flvtap")
                                    + HexFormat.of().toHexDigits(random.nextLong(), 7))
                            .index(linkIndexes.incrementAndGet())
                            .macAddress(Macs.random(random).toUpperCase(Locale.ROOT))
                            .build());
        }
        if (spec.allowGuestAgent()) {
            status.vsockPath((recent ? Additions.STATE_FOLDER + uid() + "/" : directory) + "guest-agent.vsock");
        }
        return of(
                plan,
                view.toBuilder()
                        .version(view.version() + 1)
                        .spec(StoredSpecs.started(spec, plan, recent))
                        .status(status.build())
                        .build(),
                Duration.ZERO);
    }

    private static Mount directory(String path) {
        return Mount.builder().source(path).blockDevice(false).build();
    }
}
