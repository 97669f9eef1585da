package dev.microvm.sdk.examples.acceptance;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Runs scenarios in order, cleans up whatever their outcome, and reports. */
final class Suite {
    private enum Verdict {
        PASSED,
        FAILED,
        SKIPPED
    }

    private record Result(String name, Verdict verdict, Duration time, String detail) {
        @Override
        public String toString() {
            String summary = detail.lines().findFirst().orElse("");
            return "%-8s %-16s %4d s  %s"
                    .formatted(verdict, name, time.toSeconds(), summary)
                    .stripTrailing();
        }
    }

    private Suite() {}

    /** Tells whether the run came to its end with no failure and nothing left. */
    static boolean run(List<Scenario> scenarios, Testbed testbed) {
        List<Result> results = new ArrayList<>();
        boolean interrupted;
        try {
            for (Scenario scenario : scenarios) {
                Result result = run(scenario, testbed);
                results.add(result);
                if (result.verdict() == Verdict.FAILED) {
                    testbed.abandonCluster();
                }
            }
        } finally {
            // An interrupt has ended the scenarios, and must not end the clean-up too.
            interrupted = Thread.interrupted();
            results.add(run(new Scenario("nothing-left", bed -> new CleanUp(bed).run()), testbed));
        }
        testbed.out().println("\n== Results in the namespace " + testbed.namespace());
        results.forEach(testbed.out()::println);
        testbed.out()
                .printf(
                        "%d passed, %d failed, %d skipped%n",
                        count(results, Verdict.PASSED),
                        count(results, Verdict.FAILED),
                        count(results, Verdict.SKIPPED));
        return count(results, Verdict.FAILED) == 0 && !interrupted;
    }

    private static Result run(Scenario scenario, Testbed testbed) {
        if (Thread.currentThread().isInterrupted()) {
            return new Result(scenario.name(), Verdict.SKIPPED, Duration.ZERO, "The run was interrupted");
        }
        testbed.out().println("\n== " + scenario.name());
        Instant start = Instant.now();
        Verdict verdict = Verdict.PASSED;
        String detail = "";
        try {
            scenario.body().accept(testbed);
        } catch (RuntimeException e) {
            verdict = e instanceof Scenario.Skipped ? Verdict.SKIPPED : Verdict.FAILED;
            detail = e instanceof Scenario.Skipped || e instanceof Scenario.Failed ? "" + e.getMessage() : e.toString();
            testbed.log(verdict + ": " + detail);
        }
        return new Result(scenario.name(), verdict, Duration.between(start, Instant.now()), detail);
    }

    private static long count(List<Result> results, Verdict verdict) {
        return results.stream().filter(result -> result.verdict() == verdict).count();
    }
}
