package dev.microvm.sdk.flintlock.internal.copy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns permissions into tar's bits and back. Set-user-id and the like are never copied. */
final class Modes {
    private static final PosixFilePermission[] FROM_HIGHEST_BIT = PosixFilePermission.values();

    private Modes() {}

    /**
     * Returns a file's mode. On a file system without POSIX permissions, it is 0755 for a directory and 0644 otherwise.
     */
    static int of(Path file, boolean isDirectory) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (view == null) {
            return isDirectory ? 0755 : 0644;
        }
        return view.readAttributes().permissions().stream().mapToInt(Modes::bit).sum();
    }

    static void set(Path file, int mode) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (view != null) {
            view.setPermissions(Stream.of(FROM_HIGHEST_BIT)
                    .filter(permission -> (mode & bit(permission)) != 0)
                    .collect(Collectors.toSet()));
        }
    }

    private static int bit(PosixFilePermission permission) {
        return 0400 >> Arrays.asList(FROM_HIGHEST_BIT).indexOf(permission);
    }
}
