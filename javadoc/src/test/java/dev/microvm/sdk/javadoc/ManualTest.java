package dev.microvm.sdk.javadoc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the pages of the manual whole. */
class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Libraries.ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(Libraries.ROOT.resolve("README.md")), docs.sorted())
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as(link.group()).contains(link.group(2));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"diagnosis.md", "stuck.md"})
    void everyCauseIsExplained(String page) throws IOException, IllegalAccessException {
        String text = Files.readString(Libraries.ROOT.resolve("docs").resolve(page));

        for (Field constant : CauseCode.class.getFields()) {
            assertThat(text).contains("`" + ((CauseCode) constant.get(null)).value() + "`");
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT))
                .toList();
    }
}
