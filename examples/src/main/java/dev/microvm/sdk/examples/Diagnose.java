package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.infra.v1alpha1.InterfaceType;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Shows how {@link ClusterHandle#diagnose()} explains clusters that would otherwise hang without an error. */
@Command(name = "diagnose", description = "Breaks a cluster on the fakes in several ways, and prints each diagnosis.")
final class Diagnose implements Callable<Integer> {
    private static final String HOST = "host-a.example:9090";
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final ClusterBlueprint SMALL = Lab.blueprint()
            .withHosts(Host.of(HOST))
            .withControlPlaneReplicas(1)
            .withWorkerPools(WorkerPool.of("general", 1));

    /** A way to break a cluster, and the cause that should then be ranked first. */
    private record Scene(String title, CauseCode expected, Consumer<FakeEnvironment> stage) {}

    private static final List<Scene> SCENES = List.of(
            new Scene(
                    "A Firecracker host is asked for macvtap",
                    CauseCode.SPEC_REFUSED,
                    fake -> apply(fake, withMacvtap())),
            new Scene(
                    "The Secret with the tokens was never made",
                    CauseCode.MISSING_SECRET,
                    fake -> apply(fake, SMALL.withTokenSecret("tokens"))),
            new Scene("The host is down", CauseCode.CREATE_FAILING, fake -> {
                fake.hosts().host(HOST).takeDown();
                apply(fake, SMALL);
            }),
            new Scene("The root image cannot be pulled", CauseCode.MICROVM_FAILED, fake -> {
                fake.hosts().host(HOST).failPulls(SMALL.machine().rootImage());
                apply(fake, SMALL);
            }),
            new Scene("There is no network plugin", CauseCode.NO_CNI, fake -> apply(fake, SMALL.withAddons(List.of()))),
            new Scene(
                    "Someone paused the cluster",
                    CauseCode.PAUSED,
                    fake -> apply(fake, SMALL).pause()),
            new Scene("The webhooks are down", CauseCode.WEBHOOK_UNREACHABLE, fake -> {
                apply(fake, SMALL);
                fake.apiServer()
                        .faults()
                        .add(Fault.webhookRefusesConnections()
                                .onKind("MicrovmCluster")
                                .always());
            }),
            new Scene(
                    "A cluster that never got a microVM is deleted",
                    CauseCode.DELETION_HELD,
                    fake -> apply(fake, withMacvtap()).delete()));

    @Spec
    private @Nullable CommandSpec command;

    @Override
    public Integer call() {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        out.println(Target.USING_FAKES);
        boolean allFound = true;
        for (Scene scene : SCENES) {
            try (FakeEnvironment fake = FakeEnvironment.start()) {
                // Set the clock back half an hour, so that the diagnosis takes the waiting for a hang.
                fake.apiServer().clock().set(Instant.now().minus(Duration.ofMinutes(30)));
                scene.stage().accept(fake);
                fake.simulation().awaitIdle(PATIENCE);

                Diagnosis diagnosis =
                        fake.client().clusters().named(SMALL.name()).diagnose();
                out.println("\n== " + scene.title() + "\n" + diagnosis);
                allFound &=
                        diagnosis.stuck() && diagnosis.causes().get(0).code().equals(scene.expected());
            }
        }
        return allFound ? 0 : 1;
    }

    private static ClusterHandle apply(FakeEnvironment fake, ClusterBlueprint blueprint) {
        ClusterHandle cluster = fake.client().clusters().apply(blueprint);
        fake.simulation().awaitIdle(PATIENCE);
        return cluster;
    }

    private static ClusterBlueprint withMacvtap() {
        NetworkInterface device = NetworkInterface.builder()
                .guestDeviceName("eth1")
                .type(InterfaceType.MACVTAP)
                .build();
        return SMALL.withMachine(SMALL.machine().withNetworkInterfaces(device));
    }
}
