package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a caller wants validated.
 *
 * @param variables renders a template, if values were given
 */
public record FileChoice(
        List<Root> roots,
        boolean recursive,
        List<PathMatcher> excludes,
        @Nullable Function<Template, Manifests> variables) {
    /**
     * A file or a folder that was named explicitly.
     *
     * @param text what stands in for the file, if it was a stream
     */
    public record Root(Path path, @Nullable Template text) {}

    Manifests render(Template template) {
        return variables == null ? template.render(Map.of()) : variables.apply(template);
    }
}
