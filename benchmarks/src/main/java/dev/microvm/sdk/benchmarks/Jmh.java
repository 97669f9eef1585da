package dev.microvm.sdk.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The median iteration of a JMH benchmark, in a fork that first warms up. */
record Jmh(Class<?> type, String method, int warmUpSeconds) implements Measure {
    Jmh(Class<?> type, String method) {
        this(type, method, 10);
    }

    @Override
    public int runs() {
        return 3;
    }

    @Override
    public double nanos(boolean smoke) throws IOException {
        Path log = Files.createTempFile("jmh-", ".log");
        TimeValue iteration = TimeValue.milliseconds(smoke ? 100 : 1000);
        try {
            double nanos = new Runner(new OptionsBuilder()
                            .include(Pattern.quote(type.getName() + "." + method) + "$")
                            .mode(Mode.AverageTime)
                            .timeUnit(TimeUnit.NANOSECONDS)
                            .forks(1)
                            .warmupIterations(smoke ? 1 : warmUpSeconds)
                            .warmupTime(iteration)
                            .measurementIterations(smoke ? 1 : 5)
                            .measurementTime(iteration)
                            .shouldFailOnError(true)
                            .output(log.toString())
                            .build())
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics()
                    .getPercentile(50);
            Files.delete(log);
            return nanos;
        } catch (RunnerException e) {
            throw new IOException("see " + log, e);
        }
    }
}
