package dev.microvm.sdk.generator;

import com.palantir.javapoet.JavaFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A directory of generated files. One that is already right is left alone, so that the compiler skips it. */
final class Output {
    private final Path root;
    private final Set<Path> written = new HashSet<>();

    Output(Path root) {
        this.root = root;
    }

    void write(JavaFile source) throws IOException {
        write(source.packageName().replace('.', '/') + "/" + source.typeSpec().name() + ".java", source.toString());
    }

    void write(String name, String content) throws IOException {
        Path file = root.resolve(name);
        written.add(file);
        if (!Files.exists(file) || !Files.readString(file).equals(content)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, content);
        }
    }

    /** Deletes the files that an earlier run generated for shapes that no longer exist. */
    void removeOthers() throws IOException {
        List<Path> stale;
        try (Stream<Path> files = Files.walk(root)) {
            stale = files.filter(file -> Files.isRegularFile(file) && !written.contains(file))
                    .toList();
        }
        for (Path file : stale) {
            Files.delete(file);
        }
    }
}
