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
import dev.microvm.sdk.model.internal.host.MachineSpecs;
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
 */
record StoredVm(Plan plan, Microvm view, TypesProto.MicroVM message) {
    /** The attempts that a host makes before it gives up. */
    static final int ATTEMPTS = 11;

    private static final String STATE_DIRECTORY = "/var/lib/flintlock/vm/";

    static StoredVm pending(Plan plan, String uid, boolean recent) {
        return of(
                plan,
                Microvm.builder()
                        .uid(uid)
                        .spec(StoredSpecs.accepted(plan, uid, recent))
                        .build());
    }

    private static StoredVm of(Plan plan, Microvm view) {
        return new StoredVm(plan, view, VmMessages.of(view, plan.mark()));
    }

    String uid() {
        return view.uid();
    }

    boolean isIn(MicrovmState state) {
        return view.state().equals(state);
    }

    StoredVm deleting() {
        return isIn(MicrovmState.DELETING)
                ? this
                : changed(view.status().withState(MicrovmState.DELETING).withRetries(0), 1);
    }

    StoredVm afterFailed(int attempts) {
        if (isIn(MicrovmState.FAILED)) {
            return this;
        }
        int before = view.status().retries();
        if (isIn(MicrovmState.DELETING)) {
            return changed(view.status().withRetries(before + attempts), attempts);
        }
        int retries = Math.min(ATTEMPTS, before + attempts);
        return changed(
                view.status()
                        .withRetries(retries)
                        .withState(retries == ATTEMPTS ? MicrovmState.FAILED : MicrovmState.PENDING),
                retries - before);
    }

    private StoredVm changed(MicrovmStatus status, int versions) {
        return of(plan, view.withStatus(status).withVersion(view.version() + versions));
    }

    StoredVm created(boolean recent, RandomGenerator random, AtomicInteger linkIndexes) {
        MicrovmSpec spec = view.spec();
        String directory = STATE_DIRECTORY + spec.namespace() + "/" + spec.id() + "/" + uid() + "/";
        MicrovmStatus.Builder status = MicrovmStatus.builder()
                .state(MicrovmState.CREATED)
                .kernelMount(directory(directory + "kernel"))
                .initrdMount(spec.initrd().map(initrd -> directory(directory + "initrd")));
        Stream.concat(spec.rootVolume().stream(), spec.additionalVolumes().stream())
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
                            .macAddress(MachineSpecs.randomMac(random).toUpperCase(Locale.ROOT))
                            .build());
        }
        if (spec.allowGuestAgent()) {
            status.vsockPath((recent ? STATE_DIRECTORY + uid() + "/" : directory) + "guest-agent.vsock");
        }
        return of(
                plan,
                view.toBuilder()
                        .version(view.version() + 1)
                        .spec(StoredSpecs.started(spec, plan, recent))
                        .status(status.build())
                        .build());
    }

    private static Mount directory(String path) {
        return Mount.builder().source(path).blockDevice(false).build();
    }
}
