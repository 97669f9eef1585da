package dev.microvm.sdk.javadoc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A piece of Java in a Markdown page or in a Javadoc comment. */
record Snippet(Path file, int line, String code) {
    private static final Pattern IN_MARKDOWN = Pattern.compile("(?ms)^ *```java\\n(.*?)^ *```");
    private static final Pattern IN_JAVADOC = Pattern.compile("(?s)<pre>\\{@code\\n(.*?)\\}</pre>");

    /** Finds those of the README, the docs, and the libraries' sources. */
    static List<Snippet> all() throws IOException {
        List<Snippet> found = new ArrayList<>(in(Libraries.ROOT.resolve("README.md"), IN_MARKDOWN));
        for (Path page : filesUnder(Libraries.ROOT.resolve("docs"), ".md")) {
            found.addAll(in(page, IN_MARKDOWN));
        }
        for (String library : Libraries.NAMES) {
            for (Path source : filesUnder(Libraries.directory(library).resolve("src/main/java"), ".java")) {
                found.addAll(in(source, IN_JAVADOC));
            }
        }
        return found;
    }

    private static List<Path> filesUnder(Path directory, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    private static List<Snippet> in(Path file, Pattern block) throws IOException {
        String text = Files.readString(file);
        return block.matcher(text)
                .results()
                .map(match -> new Snippet(
                        Libraries.ROOT.relativize(file),
                        (int) text.substring(0, match.start(1)).lines().count() + 1,
                        block.equals(IN_JAVADOC) ? match.group(1).replaceAll("(?m)^ *\\* ?", "") : match.group(1)))
                .toList();
    }
}
