package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.time.Duration;

/** Prints the time from a new environment to a running cluster of a number of machines, after warming up. */
final class BigCluster {
    /** A cluster runs so much code that the JIT compiler, on two cores, is busy for most of a minute. */
    static final int WARM_UP_SECONDS = 60;

    private static final int CONTROL_PLANE = 3;

    private BigCluster() {}

    public static void main(String[] args) {
        Deadline warm = Deadline.after(Duration.ofMillis(FreshJvm.scaled(1000 * WARM_UP_SECONDS)));
        while (!warm.hasPassed()) {
            run(FreshJvm.scaled(100));
        }
        System.out.println(run(FreshJvm.scaled(Integer.parseInt(args[0]) - CONTROL_PLANE)));
    }

    static ClusterBlueprint blueprint(int workers) {
        return ClusterBlueprint.builder()
                .name("lab")
                .kubernetesVersion("v1.33.4")
                .controlPlaneEndpoint("192.0.2.25")
                .addHost("host-a.example:9090")
                .addHost("host-b.example:9090")
                .addHost("host-c.example:9090")
                .machine(MachineProfile.builder()
                        .rootImage("registry.example/node:1.33.4")
                        .kernelImage("registry.example/kernel:6.1")
                        .build())
                .controlPlaneReplicas(CONTROL_PLANE)
                .addWorkerPool("general", workers)
                .build();
    }

    /** Returns the nanoseconds until every machine was running. */
    static long run(int workers) {
        long start = System.nanoTime();
        try (FakeEnvironment fake = FakeEnvironment.start()) {
            fake.client().clusters().apply(blueprint(workers)).awaitRunning(Duration.ofMinutes(10));
            long elapsed = System.nanoTime() - start;
            Checks.same(CONTROL_PLANE + workers, fake.hosts().microvms().size());
            return elapsed;
        }
    }
}
