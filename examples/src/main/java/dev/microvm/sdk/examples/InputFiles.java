package dev.microvm.sdk.examples;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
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

    /** Returns the documents as written, broken ones and blueprints included, for a validator to judge. */
    Manifests documents() {
        return documents(files);
    }

    /** Reads other files with the same variables. */
    Manifests documents(List<Path> paths) {
        Template template =
                paths.stream().map(InputFiles::read).reduce(Template::and).orElseThrow();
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
        return path.toString().equals("-") ? Template.read(System.in, "-") : Template.read(path);
    }
}
