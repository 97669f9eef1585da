package dev.microvm.sdk.testing.simulation;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Every state that the real controllers gave the objects of one cluster, in order. */
record Recording(List<Tree> lines) {
    /** Reads a file of JSON lines. Each adds an object, or changes or deletes one with a merge patch, at time {@code t}. */
    static Recording read(Path file) {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return new Recording(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(Json::readTree)
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a line for each condition of an object, such as {@code Machine older NodeHealthy False NodeNotFound Error}. */
    static Stream<String> conditionsOf(CapiObject object) {
        return Stream.of(StatusField.CONDITIONS, StatusField.LEGACY_CONDITIONS)
                .flatMap(form -> object.tree().trees(form.path(object.layout())).stream()
                        .map(condition -> String.join(
                                        " ",
                                        object.kind(),
                                        form == StatusField.CONDITIONS ? "newer" : "older",
                                        condition.string("type"),
                                        condition.string("status"),
                                        condition.string("reason").replaceAll(" @ .*", "@Machine"),
                                        condition.string("severity"))
                                .strip()));
    }

    /** Passes each state up to a time to a listener, and returns the objects that exist then. */
    Collection<CapiObject> replay(int seconds, Consumer<CapiObject> listener) {
        Map<String, CapiObject> objects = new HashMap<>();
        for (Tree line : lines) {
            String key = line.string("add") + line.string("change") + line.string("delete");
            if (!key.isEmpty() && line.at("t") instanceof Number time && time.doubleValue() <= seconds) {
                Tree before = objects.getOrDefault(key, new CapiObject(line.tree("object")))
                        .tree();
                CapiObject object = new CapiObject(MergePatch.apply(before, line.tree("patch")));
                listener.accept(object);
                objects.compute(key, (unused, old) -> line.containsKey("delete") ? null : object);
            }
        }
        return objects.values();
    }
}
