package dev.microvm.sdk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program that is run in a new JVM each time.
 *
 * @param reportsItself whether the program prints its own time, or is timed from its launch until it prints a line
 */
record FreshJvm(Class<?> main, List<String> args, List<String> jvmArgs, int runs, boolean reportsItself)
        implements Measure {
    private static final String SMOKE = "benchmarks.smoke";
    private static final List<String> OWN_CLASS_PATH = List.of("-cp", System.getProperty("java.class.path"));

    static FreshJvm untilItPrints(Class<?> main, String... args) {
        return new FreshJvm(main, List.of(args), OWN_CLASS_PATH, 9, false);
    }

    static FreshJvm asReported(Class<?> main, String... args) {
        return new FreshJvm(main, List.of(args), OWN_CLASS_PATH, 3, true);
    }

    /** For work that takes minutes. */
    FreshJvm once() {
        return new FreshJvm(main, args, jvmArgs, 1, reportsItself);
    }

    FreshJvm withHeap(String size) {
        return new FreshJvm(
                main,
                args,
                Stream.concat(jvmArgs.stream(), Stream.of("-Xmx" + size)).toList(),
                runs,
                reportsItself);
    }

    /** Runs on the jars in a folder, which a system property names, and without the peers' libraries. */
    FreshJvm onJarsIn(String property) {
        String path = String.join(File.pathSeparator, "benchmarks/target/classes", System.getProperty(property) + "/*");
        return new FreshJvm(main, args, List.of("-cp", path), runs, reportsItself);
    }

    /** Returns a program's size, or a hundredth of it in a smoke run. */
    static int scaled(int size) {
        return Boolean.getBoolean(SMOKE) ? Math.max(1, size / 100) : size;
    }

    @Override
    public double nanos(boolean smoke) throws IOException, InterruptedException {
        long start = System.nanoTime();
        return timeOf(start(smoke), start);
    }

    Process start(boolean smoke) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmArgs);
        command.addAll(List.of("-D" + SMOKE + "=" + smoke, main.getName()));
        command.addAll(args);
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private double timeOf(Process process, long start) throws IOException, InterruptedException {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            String line = output.readLine();
            long elapsed = System.nanoTime() - start;
            if (process.waitFor() != 0 || line == null) {
                throw new IOException(main.getSimpleName() + " " + args + " exited with " + process.exitValue());
            }
            return reportsItself ? Double.parseDouble(line) : (double) elapsed;
        } finally {
            process.destroy();
        }
    }
}
