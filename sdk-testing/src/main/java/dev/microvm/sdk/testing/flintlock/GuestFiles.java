package dev.microvm.sdk.testing.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.microvm.sdk.flintlock.internal.copy.GuestScripts;
import dev.microvm.sdk.flintlock.internal.copy.Packer;
import dev.microvm.sdk.flintlock.internal.copy.Unpacker;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** The files of one host's guests, in memory, and the guests' side of a copy. */
final class GuestFiles {
    private static final Configuration LINUX = Configuration.unix().toBuilder()
            .setAttributeViews("posix")
            .setWorkingDirectory("/")
            .build();

    private final Map<String, FileSystem> byUid = new ConcurrentHashMap<>();

    Path path(String uid, String path) {
        return byUid.computeIfAbsent(uid, unused -> Jimfs.newFileSystem(LINUX))
                .getPath(path)
                .toAbsolutePath();
    }

    int copy(GuestProcess process) throws IOException {
        List<String> args = process.command().args();
        Path path = process.file(args.get(3));
        try {
            return args.get(1).equals(GuestScripts.PACK) ? pack(path, process) : unpack(path, process);
        } catch (IOException e) {
            process.stderr().write(e.toString().getBytes(UTF_8));
            return 1;
        }
    }

    private static int pack(Path source, GuestProcess process) throws IOException {
        if (!Files.exists(source)) {
            return GuestScripts.ABSENT;
        }
        // Jimfs gives a new folder the mode of a new file, with which nobody could enter it.
        try (Stream<Path> all = Files.walk(source)) {
            for (Path folder : all.filter(path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                if (Files.getPosixFilePermissions(folder).equals(PosixFilePermissions.fromString("rw-r--r--"))) {
                    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
                }
            }
        }
        new Packer(process.stdout())
                .add(source, Files.isDirectory(source) ? "." : GuestScripts.SINGLE_FILE)
                .finish();
        return 0;
    }

    private static int unpack(Path target, GuestProcess process) throws IOException {
        try (Unpacker unpacker = new Unpacker(target, Long.MAX_VALUE, Integer.MAX_VALUE)) {
            if (unpacker.read(process.stdin(), Set.of(GuestScripts.CONTENT), Set.of(GuestScripts.END))
                    .isEmpty()) {
                throw new IOException("the archive was cut short");
            }
            unpacker.commit();
        }
        return 0;
    }

    void close() {
        byUid.values().forEach(IOUtils::closeQuietly);
    }
}
