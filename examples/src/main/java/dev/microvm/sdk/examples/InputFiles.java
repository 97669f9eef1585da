package dev.microvm.sdk.examples;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import dev.microvm.sdk.model.validation.Repository;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code FILE... --env F} arguments, which programs share as a picocli mixin. */
final class InputFiles {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Manifests, a template or a blueprint; a directory of them; or - for standard input.")
    private List<Path> files = List.of();

    @Option(names = "--env", paramLabel = "F", description = "A file of NAME=value lines for template variables.")
    private @Nullable Path env;

    /** Returns the files for a validator, which picks the manifests among them. */
    Repository repository() {
        return repository(files);
    }

    /** Returns other files with the same variables. */
    Repository repository(List<Path> paths) {
        Repository repository = Repository.of();
        for (Path path : paths) {
            repository = isStandardInput(path) ? repository.and(System.in, "-") : repository.and(path);
        }
        return env == null ? repository : repository.withVariables(env);
    }

    /** Returns the documents as written, broken ones and blueprints included. */
    Manifests documents() {
        Template template =
                files.stream().map(InputFiles::read).reduce(Template::and).orElseThrow();
        if (env != null) {
            return template.render(env);
        }
        // Plain manifests are left alone, since their scripts may have a ${NAME} or a $$ of their own.
        Manifests plain = template.unrendered();
        return plain.hasVariables() ? template.render(Map.of()) : plain;
    }

    /** Returns the objects to send, with each blueprint rendered for this version of Cluster API. */
    Manifests objects(ClusterApiVersion version) {
        return BlueprintFiles.render(documents(), version);
    }

    private static Template read(Path path) {
        return isStandardInput(path) ? Template.read(System.in, "-") : Template.read(path);
    }

    private static boolean isStandardInput(Path path) {
        return path.toString().equals("-");
    }
}
