package dev.microvm.sdk.examples;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.manifest.Manifests;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints documents as the SDK reads them. */
@Command(
        name = "render",
        description = "Prints the documents as read, with variables substituted and blueprints rendered.")
@SuppressWarnings("NullAway.Init")
final class Render implements Callable<Integer> {
    @Spec
    private CommandSpec program;

    @Mixin
    private InputFiles input;

    @Option(names = "--json", description = "Print one JSON array in place of YAML.")
    private boolean json;

    @Option(
            names = "--cluster-api",
            paramLabel = "VERSION",
            description = "For blueprints: v1beta1 (default) or v1beta2.")
    private ClusterApiVersion version = ClusterApiVersion.V1BETA1;

    @Override
    public Integer call() {
        Manifests objects = input.objects(version);
        PrintWriter out = program.commandLine().getOut();
        out.print(json ? objects.toJson() : objects.toYaml());
        out.flush();
        return 0;
    }
}
