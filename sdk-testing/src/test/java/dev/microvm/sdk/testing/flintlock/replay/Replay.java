package dev.microvm.sdk.testing.flintlock.replay;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replays the recordings in a folder, prints how they came out, and exits with 1 if any does not hold. */
public final class Replay {
    private static final int NAMES_SHOWN = 10;

    private final Map<String, List<String>> results = new TreeMap<>();
    private int failures;

    private Replay() {}

    public static void main(String[] args) throws IOException {
        // The client's warnings are part of what is judged.
        System.setProperty("org.slf4j.simpleLogger.log.dev.microvm.sdk.flintlock", "warn");
        Replay replay = new Replay();
        replay.run(Path.of(args[0]));
        replay.results.forEach((result, names) ->
                System.out.printf("%4d %s%s%n", names.size(), result, names.size() > NAMES_SHOWN ? "" : " " + names));
        System.out.println(replay.failures + " do not hold");
        System.exit(replay.failures == 0 ? 0 : 1);
    }

    private void run(Path folder) throws IOException {
        List<Tree> creates = read(folder.resolve("creates.jsonl"));
        List<Tree> calls = read(folder.resolve("calls.jsonl"));
        creates.forEach(line -> agree(line.string("name"), "creates", () -> FakeReplay.create(line)));
        calls.forEach(line -> agree(line.string("name"), "calls", () -> FakeReplay.call(line)));
        read(folder.resolve("timelines.jsonl")).stream()
                .collect(Collectors.groupingBy(line -> line.string("name")))
                .forEach((name, lines) -> agree(
                        name,
                        "timelines",
                        () -> FakeReplay.timeline(lines, creates.get(0).tree("request"))));
        Stream.concat(creates.stream(), calls.stream().filter(line -> line.containsKey("daemon")))
                .forEach(line -> check(line.string("name"), () -> "client: a spec that " + ClientReplay.judge(line)));
    }

    private void agree(String name, String kind, Runnable replay) {
        check(name, () -> {
            replay.run();
            return "fake: " + kind + " that agree";
        });
    }

    private void check(String name, Supplier<String> replay) {
        try {
            results.computeIfAbsent(replay.get(), result -> new ArrayList<>()).add(name);
        } catch (AssertionError | RuntimeException e) {
            failures++;
            System.out.println(name + ": " + e);
        }
    }

    private static List<Tree> read(Path file) throws IOException {
        List<Tree> lines = Files.readAllLines(file).stream().map(Json::readTree).toList();
        if (lines.isEmpty()) {
            throw new IOException(file + " is empty");
        }
        return lines;
    }
}
