package dev.microvm.sdk.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;

/** A whole test: a new environment, 3 control-plane machines and 5 workers to running, and the environment's close. */
public class SmallCluster {
    @Benchmark
    public void ours() {
        BigCluster.run(5);
    }
}
