package dev.microvm.sdk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * What a service pays for many clusters of 1+1 machines. This JVM has the server and the controllers, and writes the clusters as
 * kubectl would. A {@link ServiceClient} in 256 MB waits for all while they start, and then makes each call once.
 */
final class Service {
    static final String NAME = "service";

    enum Setup {
        TOGETHER("in one namespace"),
        REAL("on kube-apiserver"),
        APART("a namespace each"),
        CONFINED("the same without cluster-wide rights");

        private final String heading;

        Setup(String heading) {
            this.heading = heading;
        }

        boolean isOneNamespace() {
            return this == TOGETHER || this == REAL;
        }

        ClusterBlueprint blueprint(int number) {
            return BigCluster.blueprint(1)
                    .withControlPlaneReplicas(1)
                    .withName("c" + number)
                    .withNamespace(isOneNamespace() ? "default" : "n" + number)
                    .withControlPlaneEndpoint("10.0." + number / 250 + "." + (1 + number % 250));
        }
    }

    private Service() {}

    /** Prints a line for each setup. */
    static void run(boolean smoke) throws IOException, InterruptedException {
        int hundred = smoke ? 1 : 100;
        print(Setup.TOGETHER, hundred);
        print(Setup.TOGETHER, 10 * hundred);
        print(Setup.REAL, hundred);
        print(Setup.APART, hundred);
        print(Setup.APART, 10 * hundred);
        print(Setup.CONFINED, 10 * hundred);
    }

    private static void print(Setup setup, int count) throws IOException, InterruptedException {
        FakeEnvironment.Builder settings = FakeEnvironment.builder();
        Path kubeconfig = Files.createTempFile("benchmark", ".kubeconfig");
        try (FakeEnvironment fake = (setup == Setup.REAL ? settings.realApiServer() : settings).start()) {
            fake.simulation().hold();
            IntStream.range(0, count).mapToObj(setup::blueprint).forEach(blueprint -> write(fake.client(), blueprint));
            Files.writeString(kubeconfig, fake.kubeconfig());
            Process client = FreshJvm.asReported(
                            ServiceClient.class, kubeconfig.toString(), String.valueOf(count), setup.name())
                    .withHeap("256m")
                    .start(false);
            try (BufferedReader output = client.inputReader(UTF_8)) {
                String unused = output.readLine();
                fake.simulation().resume();
                String results = output.readLine();
                if (client.waitFor() != 0 || results == null) {
                    throw new IOException("The client exited with " + client.exitValue());
                }
                System.out.println(count + " clusters, " + setup.heading + ": " + results);
            } finally {
                client.destroy();
            }
        } finally {
            Files.delete(kubeconfig);
        }
    }

    private static void write(MicrovmClient client, ClusterBlueprint blueprint) {
        client.resources(ResourceTypes.NAMESPACE)
                .apply(Unstructured.of(
                        ResourceTypes.NAMESPACE, blueprint.namespace().orElseThrow()));
        for (Resource object : blueprint.render(ClusterApiVersion.V1BETA1).resources()) {
            client.resources(Kind.named(object.kind()).orElseThrow().type(Layout.V1BETA1))
                    .create(Unstructured.fromTree(object.toTree()));
        }
    }
}
