package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WatchEvent;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Seeded random writes to a few ConfigMaps, and the check that a cache and its listener have kept up with them. */
final class Churn implements AutoCloseable {
    private static final int NAMES = 100;
    private static final int COLOURS = 5;

    private final Random random;
    private final Resources<Unstructured> writer;
    private final Set<String> existing = new HashSet<>();
    private final Cache<Unstructured> cache;
    private final Cache.Index<Unstructured> byColour;

    /** What a listener believes from the events alone, by UID. A missed deletion would stay here for ever. */
    private final Map<String, Unstructured> told = new ConcurrentHashMap<>();

    private final List<String> contradictions = new CopyOnWriteArrayList<>();

    Churn(long seed, MicrovmClient writing, MicrovmClient watching) {
        random = new Random(seed);
        writer = writing.resources(ResourceTypes.CONFIG_MAP);
        cache = watching.resources(ResourceTypes.CONFIG_MAP).cache();
        byColour = cache.indexByLabel("colour");
        cache.subscribe(this::hear);
    }

    private void hear(WatchEvent<Unstructured> event) {
        String uid = event.object().metadata().uid().orElseThrow();
        Unstructured before = event.deleted() ? told.remove(uid) : told.put(uid, event.object());
        if (event.added() != (before == null)
                || (event.modified() && !event.previous().equals(Optional.of(before)))) {
            contradictions.add(event.toString());
        }
    }

    void write(int count) {
        for (int i = 0; i < count; i++) {
            String name = "map-" + random.nextInt(NAMES);
            String colour = "c" + random.nextInt(COLOURS);
            if (existing.add(name)) {
                writer.create(Unstructured.of(ResourceTypes.CONFIG_MAP, name).withLabel("colour", colour));
            } else if (random.nextInt(3) == 0) {
                writer.delete(name);
                existing.remove(name);
            } else {
                Tree data = Tree.of("data", Tree.of("value", "" + random.nextLong()));
                writer.patch(name, Patch.merge(data.withAt(colour, "metadata", "labels", "colour")));
            }
        }
    }

    void assertCacheCatchesUp() {
        List<Unstructured> truth = writer.list();
        assertThat(truth).isNotEmpty();
        eventually(() -> {
            assertThat(cache.list().equals(truth))
                    .as("the cache equals the server")
                    .isTrue();
            assertThat(told.values()).containsExactlyInAnyOrderElementsOf(truth);
        });
        for (int i = 0; i < COLOURS; i++) {
            assertThat(byColour.get("c" + i))
                    .isEqualTo(writer.withLabel("colour", "c" + i).list());
        }
        assertThat(contradictions).isEmpty();
    }

    @Override
    public void close() {
        cache.close();
    }
}
