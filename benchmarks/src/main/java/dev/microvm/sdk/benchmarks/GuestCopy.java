package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.RunningCommand;
import dev.microvm.sdk.flintlock.RunningMicrovm;
import dev.microvm.sdk.flintlock.internal.copy.GuestScripts;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import dev.microvm.sdk.testing.flintlock.GuestProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * Prints the time to move a file of 1 GiB to or from a fake host on loopback, with {@code in} or {@code out}, and {@code copy} or
 * {@code exec}. The guest discards its input, and its output is one archive of zeros for both ways. This side's file is real.
 */
final class GuestCopy {
    private static final int CHUNK_BYTES = 32 * 1024;

    private GuestCopy() {}

    public static void main(String[] args) throws IOException {
        int chunks = FreshJvm.scaled((1 << 30) / CHUNK_BYTES);
        Path folder = Files.createTempDirectory("benchmark");
        Path file = folder.resolve("file");
        MicrovmSpec spec = MicrovmSpec.builder()
                .id("copy")
                .allowGuestAgent(true)
                .kernel(KernelSpec.of("registry.example/kernel:6.1", "boot/vmlinux"))
                .rootVolume(VolumeSpec.ofImage("root", "registry.example/os:1"))
                .addNetworkInterface(InterfaceSpec.tap("eth1"))
                .build();
        try (FakeFlintlock host = FakeFlintlock.start().listen(0);
                FlintlockClient client = host.client();
                RunningMicrovm vm = client.launch(spec, Duration.ofMinutes(1))) {
            boolean in = args[0].equals("in");
            host.onExec(command -> true, process -> in ? discard(process) : sendArchive(process.stdout(), chunks));
            if (in) {
                try (OutputStream out = Files.newOutputStream(file)) {
                    writeZeros(out, chunks);
                }
            }
            long elapsed = 0;
            // The first round warms up.
            for (int round = 0; round < 2; round++) {
                if (!in) {
                    Files.deleteIfExists(file);
                }
                long start = System.nanoTime();
                move(vm, file, in, args[1].equals("copy"));
                elapsed = System.nanoTime() - start;
            }
            Checks.same(chunks, (int) (Files.size(file) / CHUNK_BYTES));
            System.out.println(elapsed);
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }

    private static void move(RunningMicrovm vm, Path file, boolean in, boolean copy) throws IOException {
        if (copy && in) {
            vm.copyIn(file, "/file");
        } else if (copy) {
            vm.copyOut("/file", file);
        } else {
            try (RunningCommand cat = vm.start(Command.of("cat"));
                    InputStream input = in ? Files.newInputStream(file) : InputStream.nullInputStream();
                    OutputStream output = in ? OutputStream.nullOutputStream() : Files.newOutputStream(file)) {
                byte[] buffer = new byte[CHUNK_BYTES];
                for (int count; (count = input.read(buffer)) >= 0; ) {
                    cat.stdin().write(buffer, 0, count);
                }
                cat.stdin().close();
                Checks.same(0, cat.await(output, output).exitCode());
            }
        }
    }

    private static int discard(GuestProcess process) throws IOException {
        process.stdin().transferTo(OutputStream.nullOutputStream());
        return 0;
    }

    private static int sendArchive(OutputStream out, int chunks) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(GuestScripts.SINGLE_FILE);
        entry.setSize((long) chunks * CHUNK_BYTES);
        byte[] header = new byte[TarConstants.DEFAULT_RCDSIZE];
        entry.writeEntryHeader(header);
        out.write(header);
        writeZeros(out, chunks);
        out.write(new byte[2 * header.length]);
        return 0;
    }

    private static void writeZeros(OutputStream out, int chunks) throws IOException {
        byte[] zeros = new byte[CHUNK_BYTES];
        for (int i = 0; i < chunks; i++) {
            out.write(zeros);
        }
    }
}
