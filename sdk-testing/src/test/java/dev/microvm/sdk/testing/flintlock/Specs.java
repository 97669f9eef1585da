package dev.microvm.sdk.testing.flintlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** What the tests of this package share. */
final class Specs {
    static final String IMAGE = "registry.example/os:1";
    static final String UNKNOWN_UID = "01FTBEN93VPVR44CKASKPBK7SB";
    static final InterfaceSpec NIC = InterfaceSpec.tap("eth1");
    static final MicrovmSpec SPEC = MicrovmSpec.builder()
            .id("vm")
            .namespace("ci")
            .kernel(KernelSpec.of("registry.example/kernel:1", "boot/vmlinux"))
            .rootVolume(VolumeSpec.ofImage("root", IMAGE))
            .addNetworkInterface(NIC)
            .allowGuestAgent(true)
            .build();

    /**
     * gRPC logs each handshake and stream that these tests break on purpose. This field keeps the logger, and so its
     * setting, from being garbage collected.
     */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    static {
        GRPC_LOG.setLevel(Level.SEVERE);
    }

    private Specs() {}

    static MicrovmException failureOf(Runnable call) {
        MicrovmException failure = catchThrowableOfType(MicrovmException.class, call::run);
        assertThat(failure).as("the call's failure").isNotNull();
        return failure;
    }

    static String document(Microvm vm, String name) {
        return GuestData.decode(vm.spec().metadata().get(name)).orElseThrow();
    }

    /** Runs tasks on several threads and returns their results in order. */
    static <T> List<T> inParallel(int count, IntFunction<T> task) {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try {
            return IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> task.apply(i), threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        } finally {
            threads.shutdownNow();
        }
    }
}
