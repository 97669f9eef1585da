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
import dev.microvm.sdk.model.validation.Validator;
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

/** Judges files as one set, without any network. */
@Command(
        name = "validate",
        description = "Says what would go wrong with the files. Exits 1 if any finding is an error.")
@SuppressWarnings("NullAway.Init")
final class Validate implements Callable<Integer> {
    private enum Threshold {
        error,
        warning
    }

    @Spec
    private CommandSpec program;

    @Mixin
    private InputFiles input;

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

    @Option(names = "--json", description = "Print the findings as one JSON array.")
    private boolean json;

    @Override
    public Integer call() {
        Validator validator = version == null ? validator() : validator().withClusterApi(version);
        Manifests before = previous.isEmpty() ? Manifests.of() : input.documents(previous);
        Report report = validator.validateUpdate(before, input.documents());

        program.commandLine().getOut().println(json ? report.toJson().strip() : report);
        List<Finding> failures = failOn == Threshold.warning ? report.findings() : report.errors();
        return failures.isEmpty() ? 0 : 1;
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
