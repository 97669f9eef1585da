package dev.microvm.sdk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.examples.acceptance.Acceptance;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.error.MicrovmException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Starts one of the programs. The exit status is 0 when done, 1 when the input or the work failed, 2 on bad usage. */
@Command(
        name = "examples/run",
        description = "Programs that show the microVM SDK at work. They use in-memory fakes unless given a server.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        version = "0.2.0",
        subcommands = {
            Quickstart.class,
            Create.class,
            Lifecycle.class,
            Diagnose.class,
            Job.class,
            OneMicrovm.class,
            Validate.class,
            Render.class,
            Import.class,
            Serve.class,
            Acceptance.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    private Main() {}

    /** Runs the program that the first argument names. */
    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .registerConverter(ProviderRelease.class, converter(ProviderRelease::of))
                .registerConverter(ClusterApiVersion.class, converter(ClusterApiVersion::of))
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setExecutionExceptionHandler(Main::explain);
    }

    /**
     * Adapts a factory method to picocli, so that a rejected value becomes a usage error with the factory's message.
     */
    private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> factory) {
        return text -> {
            try {
                return factory.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        };
    }

    /** Prints a user's mistake as its message. Anything else is a bug, and keeps its stack trace. */
    private static int explain(Exception failure, CommandLine program, ParseResult arguments) throws Exception {
        if (!(failure instanceof MicrovmException || failure instanceof UncheckedIOException)) {
            throw failure;
        }
        program.getErr().println(failure.getMessage());
        return 1;
    }
}
