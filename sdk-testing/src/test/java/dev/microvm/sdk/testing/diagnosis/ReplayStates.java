package dev.microvm.sdk.testing.diagnosis;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.internal.lifecycle.wait.Progress;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;

/**
 * Shows the client each state of a recording, and writes down what it makes of it. It judges nothing. The requests are
 * answered inside the HTTP client, so no socket is opened.
 *
 * <p>Usage: ReplayStates FOLDER RECORDING...
 */
final class ReplayStates implements Interceptor {
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");
    private static final String NAMESPACE = "replay";

    private final Layout layout;
    private final Map<String, Tree> objects = new TreeMap<>();
    private final Map<String, String> texts = new HashMap<>();

    /** Seconds that are added to every time, so that the state is as old as it was when it was recorded. */
    private long shift;

    private ReplayStates(Layout layout) {
        this.layout = layout;
    }

    public static void main(String[] arguments) {
        Stream.of(arguments).skip(1).parallel().map(Path::of).forEach(recording -> {
            String name = recording.getFileName().toString();
            try (InputStream in = new GZIPInputStream(Files.newInputStream(recording))) {
                List<Tree> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .map(Json::readTree)
                        .toList();
                Layout layout = name.startsWith("1.10.") ? Layout.V1BETA1 : Layout.V1BETA2;
                Files.write(Path.of(arguments[0], name + ".answers"), new ReplayStates(layout).replay(lines));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private List<String> replay(List<Tree> lines) {
        long start = lines.stream()
                .filter(line -> line.containsKey("add"))
                .mapToLong(line -> Instant.parse(line.string("object", "metadata", "creationTimestamp"))
                                .getEpochSecond()
                        - secondOf(line))
                .max()
                .orElseThrow();
        ApiClient api = new ApiClient(
                        new OkHttpClient.Builder().addInterceptor(this).build())
                .setBasePath("http://replay.invalid");
        List<String> answers = new ArrayList<>();
        List<String> told = new ArrayList<>();
        Progress progress = new Progress(status -> told.add(status.toString()));
        try (MicrovmClient client = MicrovmClient.builder().apiClient(api).build()) {
            ClusterHandle cluster = client.clusters().inNamespace(NAMESPACE).named("lab");
            for (Tree line : lines) {
                if (!change(line)) {
                    continue;
                }
                long wanted = Instant.now().getEpochSecond() - start - secondOf(line);
                if (Math.abs(wanted - shift) > 1) {
                    shift = wanted;
                    texts.clear();
                }
                told.clear();
                ClusterStatus status = cluster.status();
                List<Diagnosis> carried = new ArrayList<>();
                String running = outcome(() -> cluster.awaitRunning(Duration.ZERO, progress), carried);
                String ready = outcome(() -> cluster.awaitReady(Duration.ZERO), carried);
                Diagnosis diagnosis = carried.isEmpty() ? cluster.diagnose() : carried.get(0);
                answers.add(Json.toText(Tree.of(
                        "status",
                        status.toTree(),
                        "line",
                        status.toString(),
                        "told",
                        told,
                        "awaitRunning",
                        running,
                        "awaitReady",
                        ready,
                        "diagnosis",
                        diagnosis.toTree())));
            }
        }
        return answers;
    }

    private static long secondOf(Tree line) {
        return ((Number) line.get("t")).longValue();
    }

    private static String outcome(Runnable wait, List<Diagnosis> carried) {
        try {
            wait.run();
            return "returns";
        } catch (ClusterTimeoutException e) {
            carried.add(e.diagnosis().orElseThrow());
            return "goes on";
        } catch (WaitFailedException | NotFoundException e) {
            return "fails";
        }
    }

    /** Takes a line of the recording, and tells whether it was about an object. */
    private boolean change(Tree line) {
        String key = line.string("add") + line.string("change") + line.string("delete");
        if (line.containsKey("add")) {
            objects.put(key, line.tree("object").withAt(NAMESPACE, "metadata", "namespace"));
        } else if (line.containsKey("change")) {
            objects.put(key, MergePatch.apply(objects.get(key), line.tree("patch")));
        } else {
            objects.remove(key);
        }
        texts.remove(key);
        return !key.isEmpty();
    }

    @Override
    public Response intercept(Chain chain) {
        Request request = chain.request();
        String body = request.method().equals("GET") ? read(request.url().pathSegments()) : null;
        // A caller that may not read CRDs is taken to have the latest provider, which is the recorded one.
        boolean forbidden = request.url().pathSegments().contains("customresourcedefinitions");
        int code = forbidden ? 403 : body == null ? 404 : 200;
        String refusal = Json.toText(Tree.of(
                "kind",
                "Status",
                "code",
                code,
                "reason",
                forbidden ? "Forbidden" : "NotFound",
                "details",
                Tree.of("name", request.url().encodedPath())));
        return new Response.Builder()
                .request(request)
                .protocol(Protocol.HTTP_1_1)
                .code(code)
                .message("")
                .body(ResponseBody.create(body == null ? refusal : body, MediaType.get("application/json")))
                .build();
    }

    /** A recording holds one cluster, so selectors are ignored. It has neither the CRDs nor the provider's Pod. */
    private String read(List<String> path) {
        int namespace = path.indexOf(NAMESPACE);
        if (namespace >= 0) {
            List<String> found = objects.keySet().stream()
                    .filter(key -> pluralOf(key.substring(0, key.indexOf('/'))).equals(path.get(namespace + 1)))
                    .toList();
            return path.size() == namespace + 2
                    ? listOf(found.stream().map(this::textOf))
                    : found.stream()
                            .filter(key -> key.endsWith("/" + path.get(namespace + 2)))
                            .map(this::textOf)
                            .findFirst()
                            .orElse(null);
        }
        if (path.size() == 2) {
            return Json.toText(Tree.of(
                    "versions", List.of(Tree.of("version", layout.version().value()))));
        }
        if (path.size() == 3) {
            return Json.toText(Tree.of(
                    "resources",
                    Stream.of(Kind.values())
                            .filter(kind -> kind.group().equals(path.get(1)))
                            .map(kind ->
                                    Tree.of("kind", kind.kind(), "name", pluralOf(kind.kind()), "namespaced", true))
                            .toList()));
        }
        return path.contains("deployments") ? listOf(Stream.empty()) : null;
    }

    private String textOf(String key) {
        return texts.computeIfAbsent(
                key,
                unused -> TIME.matcher(Json.toText(objects.get(key)))
                        .replaceAll(time ->
                                Instant.parse(time.group()).plusSeconds(shift).toString()));
    }

    private static String listOf(Stream<String> items) {
        return items.collect(Collectors.joining(",", "{\"metadata\":{\"resourceVersion\":\"1\"},\"items\":[", "]}"));
    }

    private static String pluralOf(String kind) {
        return kind.toLowerCase(Locale.ROOT) + "s";
    }
}
