package dev.microvm.sdk.generator;

import com.palantir.javapoet.JavaFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs in every build of the model module. */
public final class Generator {
    private static final String SHARED = "meta.yaml";
    private static final List<String> FAMILIES = List.of("provider.yaml", "cluster-api.yaml");
    private static final String CRD_DIRECTORY = "dev/microvm/sdk/model/internal/kubernetes/catalog/";

    private Generator() {}

    /** Takes the directory of the schemas, then the directories for sources and for resources. */
    public static void main(String[] args) throws IOException {
        if (args.length != 3) {
            throw new IllegalArgumentException("Usage: Generator SCHEMA_DIR SOURCE_DIR RESOURCE_DIR");
        }
        generate(Path.of(args[0]), Path.of(args[1]), Path.of(args[2]));
    }

    static void generate(Path schemas, Path sourceDirectory, Path resourceDirectory) throws IOException {
        Output sources = new Output(sourceDirectory);
        Output resources = new Output(resourceDirectory);
        SchemaFile shared = SchemaFile.read(schemas.resolve(SHARED));
        List<Model> models = new ArrayList<>(List.of(Model.shared(shared)));
        for (String name : FAMILIES) {
            SchemaFile family = SchemaFile.read(schemas.resolve(name));
            models.addAll(Model.of(family, shared));
            for (String edition : family.editions().names()) {
                for (Kind kind : new Resolver(family, shared, List.of(edition)).kinds()) {
                    resources.write(
                            CRD_DIRECTORY + edition + "/" + kind.plural() + ".json",
                            JsonText.of(CrdWriter.crd(kind, family.version(edition), family.contract(edition))));
                }
            }
        }
        for (Model model : models) {
            for (JavaFile file : model.sources()) {
                sources.write(file);
            }
        }
        sources.write(RegistrySource.of(models));
        sources.removeOthers();
        resources.removeOthers();
    }
}
