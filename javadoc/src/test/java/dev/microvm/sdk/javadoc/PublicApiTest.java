package dev.microvm.sdk.javadoc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the public API to its listing and to the rules that keep it able to grow. */
class PublicApiTest {
    private static final Pattern QUALIFIED_NAME = Pattern.compile("\\b(?:[a-z][a-z0-9]*\\.){2,}[A-Z][\\w$]*");
    private static final Set<String> SEAMS = Set.of("io.kubernetes.client.openapi.ApiClient", "io.grpc.Channel");

    static Stream<Arguments> listings() {
        return Stream.concat(
                Libraries.NAMES.stream().map(name -> Arguments.of(name, false)),
                Stream.of(Arguments.of("model", true)));
    }

    @ParameterizedTest
    @MethodSource("listings")
    void theListingIsTrue(String library, boolean generated) throws IOException {
        Path file = Libraries.directory(library).resolve(generated ? "public-api-generated.txt" : "public-api.txt");
        List<String> actual = new ArrayList<>();
        for (Class<?> type : Libraries.publicTypes(library)) {
            if (isGenerated(type) == generated) {
                ApiListing.lines(type).forEach(line -> actual.add(shorten(line, type)));
            }
        }
        if (Boolean.getBoolean("api.update")) {
            Files.writeString(file, String.join("\n", actual) + "\n");
        }

        List<String> listed = Files.readAllLines(file);
        int same = 0;
        while (same < Math.min(listed.size(), actual.size()) && listed.get(same).equals(actual.get(same))) {
            same++;
        }
        assertThat(actual.stream().skip(same).limit(5).toList())
                .as("%s from line %d; if the change is meant, build with -Dapi.update=true", file, same + 1)
                .isEqualTo(listed.stream().skip(same).limit(5).toList());
    }

    @Test
    void noSignatureNamesAHiddenOrThirdPartyType() {
        Set<String> allowed = new HashSet<>(SEAMS);
        Libraries.publicTypes().forEach(type -> allowed.add(type.getName()));

        assertThat(Libraries.publicTypes().stream().flatMap(type -> ApiListing.lines(type).stream()))
                .filteredOn(line -> QUALIFIED_NAME
                        .matcher(line)
                        .results()
                        .anyMatch(name -> !name.group().startsWith("java.") && !allowed.contains(name.group())))
                .isEmpty();
    }

    @Test
    void noTypeIsOfASortThatCannotGrow() {
        assertThat(Libraries.publicTypes())
                .filteredOn(type -> type.isEnum() || type.isRecord() || type.isSealed())
                .isEmpty();
    }

    @Test
    void onlyExceptionsCanBeConstructedOrExtended() {
        assertThat(Libraries.publicTypes())
                .filteredOn(type -> !type.isInterface() && !Throwable.class.isAssignableFrom(type))
                .filteredOn(type -> type.getConstructors().length > 0 || !Modifier.isFinal(type.getModifiers()))
                .isEmpty();
    }

    /** Reflection, as in a template engine, cannot call a final method that a package-private class declares. */
    @Test
    void everyInstanceMethodCanBeCalledByReflection() {
        assertThat(Libraries.publicTypes().stream().flatMap(type -> Arrays.stream(type.getMethods())))
                .filteredOn(method ->
                        !Modifier.isStatic(method.getModifiers()) && !Libraries.isPublic(method.getDeclaringClass()))
                .isEmpty();
    }

    /** A JSON library would write those accessors alone, and drop the rest of the value without a word. */
    @Test
    void noValuePassesForABean() {
        assertThat(Libraries.publicTypes().stream()
                        .filter(type -> !Throwable.class.isAssignableFrom(type))
                        .flatMap(type -> Arrays.stream(type.getMethods())))
                .filteredOn(method -> method.getDeclaringClass() != Object.class
                        && !Modifier.isStatic(method.getModifiers())
                        && method.getParameterCount() == 0
                        && method.getName().matches("(is|get)[A-Z].*"))
                .isEmpty();
    }

    private static boolean isGenerated(Class<?> type) {
        Path folder = Libraries.directory("model")
                .resolve("target/generated-sources/schemas")
                .resolve(type.getPackageName().replace('.', '/'));
        String name = type.getNestHost().getSimpleName() + ".java";
        return Files.exists(folder.resolve(name)) || Files.exists(folder.resolve("Abstract" + name));
    }

    /** Leaves the package out of the JDK's names and, in a member's line, out of those from the type's own package. */
    private static String shorten(String line, Class<?> type) {
        String own = line.startsWith(" ")
                ? line.replaceAll(Pattern.quote(type.getPackageName()) + "\\.(?=[A-Z])", "")
                : line;
        return own.replaceAll("\\bjava\\.(?:[a-z]+\\.)+", "")
                .replace("dev.microvm.sdk.", "")
                .replace('$', '.');
    }
}
