package dev.microvm.sdk.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.RecordedRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rights that a page of the manual lists for each call. */
public record RbacTable(String page) {
    public static final RbacTable CLUSTERS = new RbacTable("clusters.md");
    public static final RbacTable DIAGNOSIS = new RbacTable("diagnosis.md");

    /** Makes a call, asserts that its rows grant every request that it sent, and returns its result. */
    public <T> T check(FakeApiServer server, String call, Supplier<T> action) {
        server.clearRequests();
        T result = action.get();
        assertThat(used(server, call)).as(call).isSubsetOf(granted(call));
        return result;
    }

    /** Returns the rights that the logged requests of a call needed, as in "list machines". */
    public static Set<String> used(FakeApiServer server, String call) {
        return used(server, call, request -> true);
    }

    public static Set<String> used(FakeApiServer server, String call, Predicate<RecordedRequest> filter) {
        Set<String> used = new TreeSet<>();
        for (RecordedRequest request : server.requests()) {
            // A watch that an earlier wait abandoned may reach the log late.
            boolean waits =
                    Stream.of("await", "watch", "install", "drain", "abandon").anyMatch(call::contains);
            if (filter.test(request)
                    && !request.kind().isEmpty()
                    && (waits || !request.verb().equals("watch"))) {
                String subresource = request.subresource().isEmpty() ? "" : "/" + request.subresource();
                used.add(request.verb() + " " + request.kind().toLowerCase(Locale.ROOT) + "s" + subresource);
            }
        }
        return used;
    }

    public List<String> calls() {
        return rows().stream()
                .map(row -> row.split(" ?\\| ?", -1))
                .filter(cells -> cells.length > 4)
                .flatMap(cells -> Pattern.compile("`([^`]+)`").matcher(cells[1]).results())
                .map(call -> call.group(1))
                .toList();
    }

    public Set<String> granted(String call) {
        Set<String> rights = new TreeSet<>();
        for (String row : rows()) {
            String[] cells = row.split(" ?\\| ?", -1);
            if (cells.length > 3 && cells[1].contains("`" + call + "`")) {
                for (String verb : cells[2].split(", ", -1)) {
                    Stream.of(cells[3].split(", ", -1)).forEach(resource -> rights.add(verb + " " + resource));
                }
                if (cells[1].endsWith("+")) {
                    rights.addAll(CLUSTERS.granted("status"));
                }
            }
        }
        return rights;
    }

    private List<String> rows() {
        try {
            return Files.readString(Path.of("..", "docs", page))
                    .split("## Least RBAC", -1)[1]
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
