package dev.microvm.sdk.flintlock.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Unpacks an untrusted archive. Everything goes into a private staging directory, and is moved into place only by
 * {@link #commit}. No link below the target is ever followed, whether it came in the archive or was there before.
 */
public final class Unpacker implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Unpacker.class);
    private static final int BUFFER_BYTES = 64 * 1024;

    /** The library holds an entry's headers in memory, so they get a limit far above any real path's. */
    private static final int MAX_HEADER_BYTES = 64 * 1024;

    private static final int MAX_DEPTH = 256;

    private final Path target;
    private final Path stage;
    private final Path content;
    private final long maxBytes;
    private final int maxEntries;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    /** Directory modes are applied last, because a mode may forbid writing. */
    private final Map<Path, Integer> folderModes = new HashMap<>();

    private long bytes;
    private int entries;

    public Unpacker(Path target, long maxBytes, int maxEntries) throws IOException {
        this.target = Files.isDirectory(target) ? target.toRealPath() : target.toAbsolutePath();
        Path home = Files.isDirectory(target) ? this.target : requireNonNull(this.target.getParent());
        this.stage = Files.createTempDirectory(
                Files.isDirectory(home) ? home : Files.createDirectories(home), ".microvm-copy-");
        this.content = stage.resolve("content");
        this.maxBytes = maxBytes;
        this.maxEntries = maxEntries;
    }

    /**
     * Reads an archive to its end, and returns the names in {@code ignored} that it contained. Every other entry must
     * be named in {@code roots} or lie below one of them, or it is refused.
     */
    public Set<String> read(InputStream archive, Set<String> roots, Set<String> ignored) throws IOException {
        Set<String> met = new HashSet<>();
        Headers in = new Headers(archive);
        TarArchiveInputStream tar = new TarArchiveInputStream(in, UTF_8.name());
        for (TarArchiveEntry entry = in.next(tar); entry != null; entry = in.next(tar)) {
            if (++entries > maxEntries) {
                throw new IOException("it has more than " + maxEntries + " entries; raise maxEntries if that is right");
            }
            if (ignored.contains(entry.getName())) {
                met.add(entry.getName());
            } else {
                write(entry, tar, roots);
            }
        }
        return met;
    }

    private void write(TarArchiveEntry entry, InputStream data, Set<String> roots) throws IOException {
        Path path = resolve(entry.getName(), roots);
        if (entry.isDirectory()) {
            folderModes.put(Files.createDirectory(path), entry.getMode());
        } else if (entry.isSymbolicLink()) {
            Files.createSymbolicLink(path, pathOf(entry.getLinkName()));
        } else if (entry.isLink()) {
            Path original = resolve(entry.getLinkName(), roots);
            if (Files.isSymbolicLink(original)) {
                Files.createSymbolicLink(path, Files.readSymbolicLink(original));
            } else {
                Files.createLink(path, original);
            }
        } else if (entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            LOG.warn("{} is not copied, since it is a device or a pipe", shown(entry.getName()));
        } else {
            writeFile(path, data);
            Files.setLastModifiedTime(path, entry.getLastModifiedTime());
            Modes.set(path, entry.getMode());
        }
    }

    /** Writes a file, and counts the bytes actually written. For a sparse file, the size in the header is smaller. */
    private void writeFile(Path path, InputStream data) throws IOException {
        try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW)) {
            for (int count; (count = data.read(buffer)) >= 0; ) {
                bytes += count;
                if (bytes > maxBytes) {
                    throw new IOException("it is larger than " + maxBytes + " bytes; raise maxBytes if that is right");
                }
                out.write(buffer, 0, count);
            }
        }
    }

    /**
     * Returns the staging path of an entry. Its parent must be a directory that the archive created, which guarantees
     * that the parent is inside the staging directory and is not a link.
     */
    private Path resolve(String name, Set<String> roots) throws IOException {
        List<String> parts = List.of(name.replaceFirst("/$", "").split("/", -1));
        if (parts.size() > MAX_DEPTH) {
            throw new IOException("it is more than " + MAX_DEPTH + " folders deep");
        }
        Path path = content;
        boolean inside = roots.contains(parts.get(0));
        for (String part : parts.subList(1, parts.size())) {
            Path child = path.resolve(pathOf(part));
            inside &= folderModes.containsKey(path)
                    && !List.of("", ".", "..").contains(part)
                    && path.equals(child.getParent());
            path = child;
        }
        if (!inside) {
            throw new IOException("its entry " + shown(name) + " would lie outside the target");
        }
        return path;
    }

    private Path pathOf(String text) throws IOException {
        try {
            return stage.getFileSystem().getPath(text);
        } catch (InvalidPathException e) {
            throw new IOException(
                    "no file here can be named " + shown(text) + "; names outside ASCII need a UTF-8 locale", e);
        }
    }

    private static String shown(String name) {
        return Json.toText(Summaries.shorten(name));
    }

    /** Gives each file or new tree its final name. A tree is merged into a folder that exists. */
    public void commit() throws IOException {
        if (!Files.exists(content, LinkOption.NOFOLLOW_LINKS) || Files.isSymbolicLink(content)) {
            throw new IOException("it holds no file or folder");
        }
        requireNoClash(content, target);
        place(content, target);
    }

    private static void requireNoClash(Path from, Path to) throws IOException {
        boolean merges = Folders.isFolder(from) && Folders.isFolder(to);
        if (!merges
                && (Folders.isFolder(to)
                        || (Folders.isFolder(from) && Files.isRegularFile(to, LinkOption.NOFOLLOW_LINKS)))) {
            throw new IOException(to + (Folders.isFolder(to) ? " is a directory" : " is not a directory"));
        }
        for (Path child : merges ? Folders.children(from) : List.<Path>of()) {
            requireNoClash(child, to.resolve(requireNonNull(child.getFileName())));
        }
    }

    private void place(Path from, Path to) throws IOException {
        if (Folders.isFolder(from) && Folders.isFolder(to)) {
            for (Path child : Folders.children(from)) {
                place(child, to.resolve(requireNonNull(child.getFileName())));
            }
            return;
        }
        if (Files.isSymbolicLink(to)) {
            Files.delete(to);
        }
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
        setFolderModes(from, to);
    }

    private void setFolderModes(Path was, Path now) throws IOException {
        Integer mode = folderModes.get(was);
        if (mode != null) {
            for (Path child : Folders.children(now)) {
                setFolderModes(was.resolve(requireNonNull(child.getFileName())), child);
            }
            Modes.set(now, mode);
        }
    }

    /** Removes whatever has not been committed. */
    @Override
    public void close() throws IOException {
        Folders.delete(stage);
    }

    /** Bounds how much is read on the way to the next entry. */
    private static final class Headers extends ProxyInputStream {
        private long left = Long.MAX_VALUE;

        Headers(InputStream archive) {
            super(archive);
        }

        @Nullable
        TarArchiveEntry next(TarArchiveInputStream tar) throws IOException {
            left = MAX_HEADER_BYTES;
            TarArchiveEntry entry = tar.getNextEntry();
            left = Long.MAX_VALUE;
            return entry;
        }

        @Override
        protected void afterRead(int count) throws IOException {
            left -= Math.max(0, count);
            if (left < 0) {
                throw new IOException("an entry's headers are larger than " + MAX_HEADER_BYTES + " bytes");
            }
        }
    }
}
