package dev.microvm.sdk.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratorTest {
    private static final String VOLUME = "dev/microvm/sdk/model/infra/v1alpha1/AbstractVolume.java";
    private static final String CRD = "dev/microvm/sdk/model/internal/kubernetes/catalog/%s/microvmmachines.json";

    @TempDir
    Path schemas;

    @TempDir
    Path sources;

    @TempDir
    Path resources;

    @BeforeEach
    void copyTheProjectsSchemas() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../src/main/schemas"))) {
            for (Path file : files.toList()) {
                Files.copy(file, schemas.resolve(file.getFileName()));
            }
        }
    }

    @Test
    void aNewFieldReachesTheModelAndTheCrdsOfItsReleases() throws IOException {
        addToVolume("sizeMb@v0.10.0..: int32 1..4096 -- The size of the disk.");

        generate();

        assertThat(sources.resolve(VOLUME))
                .content()
                .contains(
                        "Optional<Integer> sizeMb()",
                        "The size of the disk. The provider has this field from v0.10.0.");
        assertThat(resources.resolve(CRD.replace("%s", "v0.10.1")))
                .content()
                .contains("\"sizeMb\"", "\"maximum\":4096");
        assertThat(resources.resolve(CRD.replace("%s", "v0.9.0"))).content().doesNotContain("sizeMb");
    }

    @Test
    void anOpenShapeIsCheckedByTheCrdAndGetsNoClass() throws IOException {
        addToVolume("limits: open<Limits> -- What the disk may use.");
        Path file = schemas.resolve("provider.yaml");
        String limits = "shapes:\n  Limits: {about: Bounds., fields: {iops: int32 ..7777 -- Operations a second.}}";
        Files.writeString(file, Files.readString(file).replace("shapes:", limits));

        generate();

        assertThat(sources.resolve(VOLUME)).content().contains("Optional<Extras> limits()");
        assertThat(sources.resolve(VOLUME).resolveSibling("AbstractLimits.java"))
                .doesNotExist();
        assertThat(resources.resolve(CRD.replace("%s", "v0.10.1"))).content().contains("\"iops\"", "\"maximum\":7777");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size: integer -- Text.      | there is no type "integer"
            size: int32 needed -- Text. | there is no modifier "needed"
            size@v9: int32 -- Text.     | the edition "v9" is not one of
            size: int32                 | a description should follow
            id@v0.4.0: int32 -- Text.   | the field id is defined twice
            """)
    void aMistakeNamesItsShape(String field, String message) throws IOException {
        addToVolume(field);

        assertThatThrownBy(this::generate)
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Volume: ", message);
    }

    @Test
    void theFileOfAShapeThatIsGoneIsRemoved() throws IOException {
        Path stale = Files.writeString(sources.resolve("AbstractGone.java"), "class AbstractGone {}");

        generate();

        assertThat(stale).doesNotExist();
        assertThat(sources.resolve(VOLUME)).exists();
    }

    private void addToVolume(String field) throws IOException {
        Path file = schemas.resolve("provider.yaml");
        Files.writeString(
                file, Files.readString(file).replace("      readOnly:", "      " + field + "\n      readOnly:"));
    }

    private void generate() throws IOException {
        Generator.generate(schemas, sources, resources);
    }
}
