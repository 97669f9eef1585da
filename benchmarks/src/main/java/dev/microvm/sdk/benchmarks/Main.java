package dev.microvm.sdk.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs rows and prints a table of ratios. It exits 1 if a measurement failed, and not for a missed target. */
@Command(
        name = "benchmarks/run",
        mixinStandardHelpOptions = true,
        description = "Measures the SDK beside its peers, one JVM at a time.")
public final class Main implements Callable<Integer> {
    @Option(
            names = "--smoke",
            description = "Run everything once and small, to see that it works. The figures mean nothing.")
    private boolean smoke;

    @Parameters(
            paramLabel = "ROW",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. The default is all.")
    private List<String> names = new ArrayList<>();

    private Main() {}

    /** Runs the rows that the arguments name. */
    public static void main(String[] args) {
        System.exit(new CommandLine(new Main()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Rows.names().containsAll(names)) {
            System.err.println("The rows are " + String.join(", ", Rows.names()));
            return 2;
        }
        System.out.printf(
                "%sJava %s, %d processors, load %.1f%n%n",
                smoke ? "A smoke run: these figures mean nothing. " : "",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        System.out.println("| Row | Work | Ours | Peer | Peer's time | Ratio | Target |");
        System.out.println("| --- | --- | --- | --- | --- | --- | --- |");
        int status = 0;
        for (Row row : Rows.ALL) {
            try {
                if (names.isEmpty() || names.contains(row.name())) {
                    System.out.println(row.run(smoke));
                }
            } catch (IOException e) {
                System.out.println("| " + row.name() + " | " + row.work() + " | | " + row.peer() + " | | failed: "
                        + e.getMessage() + " | |");
                status = 1;
            }
        }
        if (names.isEmpty() || names.contains(Service.NAME)) {
            System.out.println();
            Service.run(smoke);
        }
        return status;
    }

    /** The names of the rows, for the help. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Rows.names().iterator();
        }
    }
}
