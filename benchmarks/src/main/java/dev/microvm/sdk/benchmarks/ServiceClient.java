package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.ResponseBody;

/**
 * The service's side of {@link Service}. It prints a line once it waits for every cluster, and then its measurements as JSON.
 * The arguments are a kubeconfig file, the number of clusters, and a {@link Service.Setup}.
 */
final class ServiceClient {
    private static final AtomicLong REQUESTS = new AtomicLong();
    private static final AtomicLong BYTES = new AtomicLong();

    private ServiceClient() {}

    public static void main(String[] args) throws IOException {
        int count = Integer.parseInt(args[1]);
        Service.Setup setup = Service.Setup.valueOf(args[2]);
        ApiClient api = Config.fromConfig(args[0]);
        api.setHttpClient(api.getHttpClient()
                .newBuilder()
                .addInterceptor(chain -> count(chain, setup))
                .build());
        Tree.Builder results = Tree.builder();
        try (MicrovmClient client = MicrovmClient.builder().apiClient(api).build()) {
            Clusters clusters = client.clusters();
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            int idleThreads = threads.getThreadCount();
            Duration idleCpu = cpu();
            List<CompletableFuture<ClusterStatus>> waits = IntStream.range(0, count)
                    .mapToObj(setup::blueprint)
                    .map(blueprint -> clusters.inNamespace(blueprint.namespace().orElseThrow())
                            .named(blueprint.name())
                            .whenRunning(Duration.ofHours(1)))
                    .toList();
            // Each wait begins with a reading of its own. The machines may come once all have theirs.
            while (REQUESTS.get() < 7L * count) {
                Backoff.pause(Duration.ofMillis(50), "waiting for the first readings");
            }
            System.out.println("waiting");
            waits.forEach(CompletableFuture::join);
            results.put("CPU of the waits", cpu().minus(idleCpu).toSeconds() + " s");
            results.put("Most threads of the waits", String.valueOf(threads.getPeakThreadCount() - idleThreads));
            if (setup.isOneNamespace()) {
                ClusterHandle first = clusters.named(setup.blueprint(0).name());
                results.put("`status`", traffic(first::status));
                results.put("`describe`", traffic(first::describe));
                results.put("`diagnose`", traffic(first::diagnose));
                results.put("`scale`", traffic(() -> first.scale("general", 1)));
                results.put("`plan`", traffic(() -> clusters.plan(setup.blueprint(0))));
                results.put(
                        "`statuses`",
                        traffic(() -> Checks.same(count, clusters.statuses().size())));
            }
        }
        System.out.println(Json.toText(results.build()));
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static String traffic(Runnable call) {
        REQUESTS.set(0);
        BYTES.set(0);
        call.run();
        return String.format(Locale.ROOT, "%,d KB in %d requests", BYTES.get() / 1000, REQUESTS.get());
    }

    private static Response count(Interceptor.Chain chain, Service.Setup setup) throws IOException {
        HttpUrl url = chain.request().url();
        if (setup == Service.Setup.CONFINED && url.encodedPath().matches("/apis(/[^/]+){3}")) {
            return new Response.Builder()
                    .request(chain.request())
                    .protocol(Protocol.HTTP_1_1)
                    .code(403)
                    .message("Forbidden")
                    .body(ResponseBody.create("", null))
                    .build();
        }
        Response response = chain.proceed(chain.request());
        if (url.queryParameter("watch") == null) {
            BYTES.addAndGet(response.peekBody(Long.MAX_VALUE).contentLength());
            REQUESTS.incrementAndGet();
        }
        return response;
    }
}
