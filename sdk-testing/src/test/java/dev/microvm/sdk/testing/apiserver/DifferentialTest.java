package dev.microvm.sdk.testing.apiserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.apiserver.RandomOperations.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends the same random requests to both servers, and compares every answer and every watch event. */
@Tag("contract")
@EnabledIfSystemProperty(named = "microvm.apiServer", matches = "real")
class DifferentialTest {
    private static final int OPERATIONS = 60;

    @AutoClose
    private static RealApiServer realServer;

    @AutoClose
    private static FakeApiServer fakeServer;

    private static Rest real;
    private static Rest fake;

    @BeforeAll
    static void start() {
        realServer = RealApiServer.builder()
                .addCrds(List.of(Unstructured.fromTree(Rest.GADGETS)))
                .start();
        fakeServer = FakeApiServer.builder()
                .addCrds(List.of(Unstructured.fromTree(Rest.GADGETS)))
                .start();
        real = new Rest(realServer.kubeconfig());
        fake = new Rest(fakeServer.kubeconfig());
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("microvm.seeds", 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void bothServersAnswerAlike(long seed) throws IOException {
        Session expected = new Session(real, "seed-" + seed);
        Session actual = new Session(fake, "seed-" + seed);
        RandomOperations operations = new RandomOperations(seed);

        for (int i = 0; i < OPERATIONS; i++) {
            Operation operation = operations.next();
            assertThat(actual.perform(operation))
                    .as(
                            "step %d: %s %s %s %s",
                            i,
                            operation.method(),
                            operation.path(),
                            operation.type(),
                            Json.toText(operation.body().apply(Tree.EMPTY)))
                    .isEqualTo(expected.perform(operation));
        }
        assertThat(actual.events()).isEqualTo(expected.events());
    }

    @Test
    void theRealServerKeepsItsDataOverARestartAndLosesItAtAReset() {
        String path = Rest.gadgetsIn("default");
        real.post(path, Rest.gadget("kept", "{}"));

        realServer.restart();
        assertThat(new Rest(realServer.kubeconfig()).get(path).names()).containsExactly("kept");
        realServer.reset();
        real = new Rest(realServer.kubeconfig());

        assertThat(real.get(path).body().get("items")).isEqualTo(List.of());
    }

    /** One sequence on one server. It numbers the values that differ between any two runs, so that equal stays equal. */
    private static final class Session {
        private static final Set<String> TIMES = Set.of("creationTimestamp", "deletionTimestamp");

        private final Rest rest;
        private final String namespace;
        private final String start;
        private final Map<String, Tree> seen = new HashMap<>();
        private final Map<Object, Integer> numbers = new HashMap<>();

        Session(Rest rest, String namespace) {
            this.rest = rest;
            this.namespace = namespace;
            rest.post("/api/v1/namespaces", Rest.named(namespace));
            start = rest.post(Rest.gadgetsIn(namespace), Rest.gadget("start", "{}"))
                    .version();
        }

        String perform(Operation operation) {
            String collection =
                    operation.gadget() ? Rest.gadgetsIn(namespace) : "/api/v1/namespaces/" + namespace + "/configmaps";
            String key = collection + operation.name();
            Object body = operation.body().apply(seen.getOrDefault(key, Tree.EMPTY));
            Rest.Answer answer = rest.send(
                    operation.method(),
                    collection + operation.path(),
                    Map.of("Content-Type", operation.type()),
                    body == null ? null : Json.toBytes(body));
            if (answer.body().at("metadata", "uid") != null && !operation.path().matches(".*(dryRun|scale).*")) {
                seen.put(key, answer.body());
            }
            return answer.code() + " " + answer.warnings() + " " + Json.toText(comparable("", answer.body()));
        }

        List<Object> events() throws IOException {
            rest.post(Rest.gadgetsIn(namespace), Rest.gadget("end", "{}"));
            List<Object> events = new ArrayList<>();
            try (Rest.Events watch = rest.watch(Rest.gadgetsIn(namespace), "resourceVersion=" + start)) {
                for (Tree event = watch.next();
                        !event.string("object", "metadata", "name").equals("end");
                        event = watch.next()) {
                    events.add(comparable("", event));
                }
            }
            return events;
        }

        private Object comparable(String key, Object value) {
            if (value instanceof Tree object) {
                Tree.Builder result = Tree.builder();
                stable(object).sorted().forEach((name, part) -> result.put(name, comparable(name, part)));
                return result.build();
            }
            if (value instanceof List<?> list) {
                Stream<Object> items = list.stream().map(item -> comparable("", item));
                // The real server orders the first by time, and the second at random.
                return (key.equals("managedFields") || key.equals("causes")
                                ? items.sorted(Comparator.comparing(Json::toText))
                                : items)
                        .toList();
            }
            if (key.equals("uid") || key.equals("resourceVersion")) {
                return numbers.computeIfAbsent(value, any -> numbers.size());
            }
            return value instanceof String text && !TIMES.contains(key)
                    ? text.replaceAll("\\p{XDigit}{8}-[-\\p{XDigit}]{27}", "uid")
                    : TIMES.contains(key) ? "time" : value;
        }

        /** Drops what no two runs of the real server agree on, or what the fake is known to word otherwise. */
        private static Tree stable(Tree object) {
            if (object.containsKey("items")) {
                Tree metadata = object.tree("metadata").without("resourceVersion");
                return object.with(
                        "metadata",
                        metadata.with("continue", !metadata.string("continue").isEmpty()));
            }
            List<Tree> causes = object.trees("details", "causes");
            if (causes.size() == 1 && causes.get(0).string("field").equals("patch")) {
                return object.without("message").without("details");
            }
            return causes.size() > 1
                    ? object.without("message")
                    : object.containsKey("fieldsV1") ? object.without("time") : object;
        }
    }
}
