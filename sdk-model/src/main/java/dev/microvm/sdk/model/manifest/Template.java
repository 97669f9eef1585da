package dev.microvm.sdk.model.manifest;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.document.template.EnvFile;
import dev.microvm.sdk.model.internal.document.template.Expansion;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Manifests with clusterctl's variables, such as {@code ${CLUSTER_NAME}} and {@code ${POD_CIDR:=10.244.0.0/16}}.
 *
 * <p>As in clusterctl, values go into the text before it is parsed, without quoting, so a value can add YAML of its
 * own. For text that you do not trust, use a blueprint or the typed models. Unlike clusterctl, a template never reads
 * the environment, has no built-in variables, and leaves namespaces alone.
 */
public final class Template {
    private final List<Source> sources;

    private Template(List<Source> sources) {
        this.sources = sources;
    }

    /** Returns the template with this text. */
    public static Template parse(String text) {
        return new Template(List.of(Source.of(text)));
    }

    /**
     * Reads a file, or the files of a directory as {@link Manifests#read(Path)} picks them.
     *
     * @throws UncheckedIOException if a file cannot be opened
     */
    public static Template read(Path fileOrDirectory) {
        return new Template(Source.readAll(fileOrDirectory));
    }

    /**
     * Reads a stream to its end, and leaves it open.
     *
     * @param name the name of the stream in error messages
     * @throws UncheckedIOException if the stream fails
     */
    public static Template read(InputStream in, String name) {
        return new Template(List.of(Source.read(in, name)));
    }

    /**
     * Reads {@code NAME=value} lines. Comments, quotes and a leading {@code export} are allowed; nothing in a value is
     * expanded. If a name repeats, the last value wins.
     *
     * @throws InvalidException if a line is anything else
     * @throws UncheckedIOException if the file cannot be opened
     */
    public static Map<String, String> readVariables(Path envFile) {
        EnvFile env = readEnv(envFile);
        if (!env.problems().isEmpty()) {
            Manifests.requireReadable(DocumentReader.unreadable(envFile.toString(), env.problems()));
        }
        return env.values();
    }

    /** Returns the names of the variables in sorted order, apart from those used only inside another's default. */
    public Set<String> variables() {
        return variables(required -> true);
    }

    /** Returns the names of the variables that have no default, in sorted order. */
    public Set<String> requiredVariables() {
        return variables(required -> required);
    }

    /**
     * Substitutes the variables and reads the result. A required variable without a value is a syntax error of each
     * document that uses it; see {@link Manifests} for when those are thrown.
     */
    public Manifests render(Map<String, String> variables) {
        Map<String, String> values = Map.copyOf(variables);
        return new Manifests(sources.stream()
                .flatMap(source -> DocumentReader.read(source, values).stream())
                .toList());
    }

    /**
     * Renders with the variables of a file that {@link #readVariables} can read. If it cannot, the result holds only
     * that file's syntax errors.
     *
     * @throws UncheckedIOException if the file cannot be opened
     */
    public Manifests render(Path envFile) {
        EnvFile env = readEnv(envFile);
        return env.problems().isEmpty()
                ? render(env.values())
                : new Manifests(DocumentReader.unreadable(envFile.toString(), env.problems()));
    }

    /** Returns the documents with no variable substituted. */
    public Manifests unrendered() {
        return Manifests.read(sources);
    }

    /** Returns these files followed by the others. */
    public Template and(Template others) {
        return new Template(
                Stream.concat(sources.stream(), others.sources.stream()).toList());
    }

    private Set<String> variables(Predicate<Boolean> wanted) {
        Set<String> names = new TreeSet<>();
        for (Source source : sources) {
            Expansion.variablesOf(source.text()).forEach((name, required) -> {
                if (wanted.test(required)) {
                    names.add(name);
                }
            });
        }
        return Collections.unmodifiableSet(names);
    }

    private static EnvFile readEnv(Path file) {
        Source source = Source.readFile(file);
        return source.problem() == null
                ? EnvFile.parse(source.text())
                : new EnvFile(Map.of(), List.of(source.problem()));
    }
}
