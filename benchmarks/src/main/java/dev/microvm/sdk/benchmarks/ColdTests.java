package dev.microvm.sdk.benchmarks;

/**
 * Runs a number of tests, each with a new environment and a cluster of 3+5 machines, and then prints a line. It calls nothing that
 * 0.1.0 lacks, so that it runs on that release's jars too.
 */
final class ColdTests {
    private ColdTests() {}

    public static void main(String[] args) {
        for (int test = 0; test < Integer.parseInt(args[0]); test++) {
            BigCluster.run(5);
        }
        System.out.println("done");
    }
}
