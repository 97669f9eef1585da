package dev.microvm.sdk.examples.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The suite's own verdicts and clean-up, on the fakes. */
class SuiteTest {
    private static final String HOST = "host-a.example:9090";

    @AutoClose
    private final FakeEnvironment fake = FakeEnvironment.start();

    @TempDir
    private Path directory;

    private final StringWriter output = new StringWriter();
    private final SortedSet<String> deadNodes = new TreeSet<>();

    @Test
    void passesSkipsWhatNeedsACommandAndLeavesNothing() throws IOException {
        assertThat(run(named("microvm", "microvm-guest", "create", "cut-link", "scale", "delete")))
                .as(output::toString)
                .isTrue();

        assertThat(output.toString())
                .containsPattern("SKIPPED +cut-link .* no commands.cutLink")
                .endsWith("5 passed, 0 failed, 2 skipped" + System.lineSeparator());
        assertNothingIsLeft();
    }

    @Test
    void failsOnADeadNodeAndStillLeavesNothing() throws IOException {
        deadNodes.add(Workload.line("dead", "v1.33.4", false));

        assertThat(run(named("create", "scale"))).isFalse();

        assertThat(output.toString())
                .containsPattern("FAILED +create .*dead v1.33.4 NotReady")
                .containsPattern("SKIPPED +scale")
                .containsPattern("PASSED +nothing-left");
        assertNothingIsLeft();
    }

    @Test
    void cleansUpAfterAnInterrupt() throws IOException {
        Scenario interrupted = new Scenario("interrupted", bed -> {
            bed.cluster();
            Thread.currentThread().interrupt();
        });

        assertThat(run(List.of(interrupted, named("scale").get(0)))).isFalse();

        assertThat(output.toString()).containsPattern("PASSED +nothing-left");
        assertNothingIsLeft();
    }

    @Test
    void hostThatCannotBeAskedDoesNotCountAsEmpty() throws IOException {
        fake.hosts().host(HOST).takeDown();

        assertThat(run(List.of())).isFalse();

        assertThat(output.toString()).containsPattern("FAILED +nothing-left .*whatever " + HOST + " has");
    }

    private static List<Scenario> named(String... names) {
        return Stream.of(names)
                .flatMap(name ->
                        Scenarios.ALL.stream().filter(each -> each.name().equals(name)))
                .toList();
    }

    private boolean run(List<Scenario> scenarios) throws IOException {
        Settings settings = SettingsTest.read(directory, SettingsTest.TEXT);
        try (FlintlockFleet fleet = FlintlockFleet.create(fake.hosts().connector())) {
            fleet.setHosts(settings.hosts());
            return Suite.run(
                    scenarios, Testbed.open(settings, fake.client(), fleet, this::workload, new PrintWriter(output)));
        }
    }

    /** The fakes have no server behind a cluster's kubeconfig. */
    private Workload workload(ClusterHandle cluster) {
        return new Workload() {
            @Override
            public SortedSet<String> nodes() {
                SortedSet<String> nodes = new TreeSet<>(deadNodes);
                cluster.describe()
                        .machines()
                        .forEach(machine -> nodes.add(Workload.line(
                                machine.nodeName().orElseThrow(),
                                machine.kubernetesVersion().orElseThrow(),
                                machine.ready())));
                return nodes;
            }

            @Override
            public Set<String> factsOf(String node) {
                throw new AssertionError("No scenario of these tests reads a Node");
            }

            @Override
            public void deleteNode(String name) {
                throw new AssertionError("No scenario of these tests deletes a Node");
            }
        };
    }

    private void assertNothingIsLeft() {
        assertThat(fake.hosts().microvms()).isEmpty();
        assertThat(fake.client().resources(ResourceTypes.NAMESPACE).list())
                .noneMatch(namespace -> namespace.name().startsWith("accept-"));
    }
}
