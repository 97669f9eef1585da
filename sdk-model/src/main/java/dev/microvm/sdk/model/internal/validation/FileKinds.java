package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.document.yaml.TextFiles;
import dev.microvm.sdk.model.manifest.Manifests;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells from a file's content whether it holds complete objects for an API server. A broken manifest counts too. */
final class FileKinds {
    /** Matches a kind or apiVersion line. Workflows, charts and Helm values have neither at the start of a line. */
    private static final Pattern HEADER =
            Pattern.compile("(?m)^(?:(?i:kind)[ \\t]*+:[ \\t\"']*+[A-Z]|(?i:apiVersion)[ \\t]*+:[ \\t]*+[^\\s/]++/)");

    private FileKinds() {}

    /** Returns why a file is not validated, given its documents as they were read. */
    static Optional<Skip> skip(Path file, Manifests content) {
        List<Tree> objects = content.documents().stream()
                .flatMap(document -> document.resource().stream())
                .map(resource -> Tree.from(resource.toTree()))
                .toList();
        if (objects.isEmpty()) {
            return isBrokenManifest(file, content) ? Optional.empty() : Optional.of(Skip.OTHER);
        }
        if (objects.stream().anyMatch(object -> !object.string("sops", "mac").isEmpty())) {
            return Optional.of(Skip.SOPS);
        }
        if (objects.stream().allMatch(object -> object.string("apiVersion").startsWith("kustomize.config.k8s.io/"))) {
            return Optional.of(Skip.KUSTOMIZATION);
        }
        return objects.stream().allMatch(FileKinds::isKubeconfig) ? Optional.of(Skip.OTHER) : Optional.empty();
    }

    static boolean has(Manifests content, SyntaxProblem.Kind problem) {
        return content.documents().stream()
                .flatMap(document -> document.errors().stream())
                .anyMatch(error -> error.rule().equals(problem.ruleId()));
    }

    private static boolean isKubeconfig(Tree object) {
        return object.string("apiVersion").equals("v1") && object.string("kind").equals("Config");
    }

    private static boolean isBrokenManifest(Path file, Manifests content) {
        try {
            String text = TextFiles.read(file);
            boolean parsed = !has(content, SyntaxProblem.Kind.MALFORMED) && !has(content, SyntaxProblem.Kind.LIMIT);
            return HEADER.matcher(text).find() || (!parsed && text.contains("apiVersion") && text.contains("kind"));
        } catch (MalformedYamlException notText) {
            return true;
        }
    }
}
