package dev.microvm.sdk.examples;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.BlueprintImport;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the blueprint of a cluster's manifests. */
@Command(
        name = "import",
        description = "Prints the blueprint of one cluster's manifests, and on standard error what it leaves out.")
@SuppressWarnings("NullAway.Init")
final class Import implements Callable<Integer> {
    @Spec
    private CommandSpec program;

    @Mixin
    private InputFiles input;

    @Override
    public Integer call() {
        BlueprintImport imported = BlueprintImport.of(input.objects(ClusterApiVersion.V1BETA1));
        imported.warnings().forEach(warning -> program.commandLine().getErr().println("warning: " + warning));
        PrintWriter out = program.commandLine().getOut();
        out.print(BlueprintFiles.toYaml(imported.blueprint()));
        out.flush();
        return 0;
    }
}
