package dev.microvm.sdk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.error.MicrovmException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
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
        version = "0.1.0",
        subcommands = {
            OneMicrovm.class,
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
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setExecutionExceptionHandler(Main::explain);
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
