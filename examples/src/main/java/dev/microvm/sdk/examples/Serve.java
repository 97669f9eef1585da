package dev.microvm.sdk.examples;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Offers the fakes to kubectl, grpcurl, or tests in any language. */
@Command(name = "serve", description = "Runs the fakes on loopback until it is killed.")
final class Serve implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = "--kubeconfig-out",
            required = true,
            paramLabel = "F",
            description = "Where to write a kubeconfig, once all is ready.")
    private @Nullable Path kubeconfig;

    @Option(names = "--bare", description = "Serve no CRDs and no webhook rules, and run no simulation.")
    private boolean bare;

    @Option(
            names = "--cluster-api",
            paramLabel = "V",
            description = "The version of Cluster API to serve: v1beta1, the default, or v1beta2.")
    private @Nullable ClusterApiVersion clusterApi;

    @Option(names = "--tls", description = "Serve HTTPS, and ask for a token.")
    private boolean tls;

    @Mixin
    private FakeHostOptions flintlock = new FakeHostOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (bare && clusterApi != null) {
            throw new ParameterException(
                    requireNonNull(command).commandLine(),
                    "--bare serves no Cluster API, so it takes no --cluster-api");
        }
        Optional<FakeFlintlock> host = flintlock.start(requireNonNull(command).commandLine());
        try {
            return serveKubernetes();
        } finally {
            host.ifPresent(FakeFlintlock::close);
        }
    }

    private int serveKubernetes() throws InterruptedException {
        if (bare) {
            FakeApiServer.Builder settings = FakeApiServer.builder();
            try (FakeApiServer server = (tls ? settings.tls() : settings).start()) {
                serve(server);
            }
        } else {
            FakeEnvironment.Builder settings = FakeEnvironment.builder();
            Optional.ofNullable(clusterApi).ifPresent(settings::clusterApi);
            try (FakeEnvironment fake = (tls ? settings.tls() : settings).start()) {
                serve(fake.apiServer());
            }
        }
        return 0;
    }

    private void serve(FakeApiServer server) throws InterruptedException {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        server.writeKubeconfig(requireNonNull(kubeconfig));
        out.println("Serving a fake API server at " + server.url() + ". Its kubeconfig is in " + kubeconfig);
        new CountDownLatch(1).await();
    }
}
