package dev.microvm.sdk.examples;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Repository;
import dev.microvm.sdk.model.validation.Validator;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Validates files, or a whole repository, without using the network. */
@Command(
        name = "validate",
        description = "Says what would go wrong with the files. Exits 1 if any finding is an error.")
@SuppressWarnings("NullAway.Init")
final class Validate implements Callable<Integer> {
    private enum Threshold {
        error,
        warning
    }

    private enum Format {
        text,
        json,
        github,
        sarif
    }

    @Spec
    private CommandSpec program;

    @Mixin
    private InputFiles input;

    @Option(names = "--recursive", description = "Read subfolders too, and judge each cluster by itself.")
    private boolean recursive;

    @Option(names = "--exclude", paramLabel = "GLOB", description = "Files or folders to leave out.")
    private List<String> excludes = new ArrayList<>();

    @Option(names = "--release", paramLabel = "TAG", description = "The provider's release; v0.10.1 by default.")
    private ProviderRelease release = ProviderRelease.V0_10_1;

    @Option(
            names = "--cluster-api",
            paramLabel = "VERSION",
            description = "For blueprints: v1beta1 or v1beta2; both by default.")
    private @Nullable ClusterApiVersion version;

    @Option(names = "--crds", paramLabel = "DIR", description = "CRDs that add to the bundled ones or replace them.")
    private List<Path> crds = new ArrayList<>();

    @Option(
            names = "--previous",
            paramLabel = "FILE",
            description = "What the files replace, to judge them as an update.")
    private List<Path> previous = new ArrayList<>();

    @Option(
            names = "--host-provider",
            paramLabel = "NAME",
            description = "The hosts' default: firecracker or cloudhypervisor.")
    private @Nullable String hostProvider;

    @Option(names = "--disable", paramLabel = "RULE", split = ",", description = "Rules to switch off, by id.")
    private List<String> disabled = new ArrayList<>();

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "What makes the exit status 1: error or warning.")
    private Threshold failOn = Threshold.error;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, json, github or sarif; text by default.")
    private Format format = Format.text;

    @Option(names = "--json", description = "The same as --format json.")
    private boolean json;

    @Override
    public Integer call() {
        Validator validator = version == null ? validator() : validator().withClusterApi(version);
        Report report = validator.validateUpdate(narrowed(input.repository(previous)), narrowed(input.repository()));

        print(report, json ? Format.json : format);
        List<Finding> failures = failOn == Threshold.warning ? report.findings() : report.errors();
        return failures.isEmpty() ? 0 : 1;
    }

    private Repository narrowed(Repository all) {
        Repository repository = recursive ? all.recursive() : all;
        for (String glob : excludes) {
            try {
                repository = repository.exclude(glob);
            } catch (IllegalArgumentException e) {
                throw new ParameterException(program.commandLine(), "--exclude needs a glob: " + e.getMessage(), e);
            }
        }
        return repository;
    }

    private void print(Report report, Format chosen) {
        String text = switch (chosen) {
            case text -> report.toString();
            case json -> report.toJson();
            case github -> report.toGithub();
            case sarif -> report.toSarif();
        };
        PrintWriter out = program.commandLine().getOut();
        out.println(text.stripTrailing());
        boolean isData = chosen == Format.json || chosen == Format.sarif;
        PrintWriter notes = isData ? program.commandLine().getErr() : out;
        if (isData && !report.skipped().isEmpty()) {
            notes.println(report.totals());
        }
        if (report.skipped().containsValue("subfolder")) {
            notes.println("Subfolders were skipped; add --recursive to check them.");
        }
    }

    private Validator validator() {
        Validator.Builder validator = Validator.builder().release(release);
        for (Path path : crds) {
            List<Unstructured> found = Manifests.read(path).all(ResourceTypes.CUSTOM_RESOURCE_DEFINITION);
            if (found.isEmpty()) {
                throw new InvalidException(path + " holds no CustomResourceDefinition", List.of());
            }
            validator.addCrds(found);
        }
        disabled.forEach(validator::disable);
        try {
            if (hostProvider != null) {
                validator.hostProvider(VmProvider.of(hostProvider));
            }
            return validator.build();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(program.commandLine(), e.getMessage(), e);
        }
    }
}
