package dev.microvm.sdk.flintlock.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes files as a tar archive, with their modes, times and symbolic links. */
public final class Packer {
    private static final Logger LOG = LoggerFactory.getLogger(Packer.class);
    private static final int BUFFER_BYTES = 32 * 1024;

    private final TarArchiveOutputStream tar;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    public Packer(OutputStream out) {
        // tar writes records of 512 bytes. Without a buffer, each would be a separate message to the host.
        tar = new TarArchiveOutputStream(new BufferedOutputStream(out, BUFFER_BYTES), UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
    }

    /** Adds a file or a tree under a name. If the path itself is a link, it is followed. */
    public Packer add(Path fileOrTree, String name) throws IOException {
        addEntry(fileOrTree.toRealPath(), name);
        return this;
    }

    public Packer addEmpty(String name) throws IOException {
        tar.putArchiveEntry(new TarArchiveEntry(name));
        tar.closeArchiveEntry();
        return this;
    }

    /**
     * Ends the archive, and closes its stream. After a failure this must not be called, or the archive would look
     * whole.
     */
    public void finish() throws IOException {
        tar.close();
    }

    private void addEntry(Path file, String name) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isOther()) {
            LOG.warn("{} is not copied, since it is a device, a pipe or a socket", file);
            return;
        }
        TarArchiveEntry entry;
        if (attributes.isSymbolicLink()) {
            entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
            entry.setLinkName(text(Files.readSymbolicLink(file))
                    .replace(file.getFileSystem().getSeparator(), "/"));
        } else {
            entry = new TarArchiveEntry(attributes.isDirectory() ? name + "/" : name);
            entry.setMode(Modes.of(file, attributes.isDirectory()));
            entry.setSize(attributes.isDirectory() ? 0 : attributes.size());
        }
        entry.setModTime(attributes.lastModifiedTime());
        tar.putArchiveEntry(entry);
        if (attributes.isRegularFile()) {
            try (InputStream in = Files.newInputStream(file)) {
                IOUtils.copyLarge(in, tar, buffer);
            }
        }
        tar.closeArchiveEntry();
        if (attributes.isDirectory()) {
            for (Path child : Folders.children(file)) {
                addEntry(child, name + "/" + text(requireNonNull(child.getFileName())));
            }
        }
    }

    /** Returns a path as text, and fails if the JVM could not decode it in the locale's encoding. */
    private static String text(Path path) throws IOException {
        if (path.toString().contains("\uFFFD")) {
            throw new IOException(
                    "the name " + path + " is not in the JVM's encoding of file names; run it in a UTF-8 locale");
        }
        return path.toString();
    }
}
