package dev.microvm.sdk.testing.apiserver;

import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Patches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Makes requests at random, both sound and unsound, for a few Gadgets and ConfigMaps. */
final class RandomOperations {
    /**
     * A request, for either server.
     *
     * @param path follows the collection's path
     * @param body makes the body from the object of that name as the server last showed it
     */
    record Operation(
            boolean gadget, String name, String method, String path, String type, Function<Tree, Object> body) {}

    private static final String JSON = "application/json";

    private final Random random;

    /**
     * Increases so that no scale is a no-op. On a no-op, the real server splits the managedFields entry of the
     * replicas' updater in two.
     */
    private int lastScale = 10;

    RandomOperations(long seed) {
        random = new Random(seed);
    }

    Operation next() {
        boolean gadget = random.nextInt(4) > 0;
        String name = pick("a", "a", "b", "c");
        String query = "?fieldManager=" + pick("one", "two", "three") + (chance(10) ? "&dryRun=All" : "")
                + (chance(10) ? "&fieldValidation=Strict" : "");
        String at = "/" + name;
        Tree fields = gadget ? gadgetFields() : mapFields();
        Tree whole = withoutEmptyMetadata(MergePatch.apply(
                gadget
                        ? Rest.gadget(name, "{}")
                        : Rest.named(name).with("apiVersion", "v1").with("kind", "ConfigMap"),
                fields));
        Tree status = Tree.of(
                "status", some(Tree.of("count", random.nextInt(3), "state", pick("new", "used", "new", "lost"))));
        Object replicas = Tree.of("spec", Tree.of("replicas", chance(15) ? -1 : ++lastScale));
        List<Tree> steps = List.of(jsonPatchStep(gadget), jsonPatchStep(gadget)).subList(0, 1 + random.nextInt(2));
        return switch (random.nextInt(gadget ? 15 : 12)) {
            case 0, 1 -> new Operation(gadget, name, "POST", query, JSON, seen -> whole);
            case 2 ->
                new Operation(
                        gadget,
                        name,
                        "PUT",
                        at + query,
                        JSON,
                        seen -> MergePatch.apply(seen.isEmpty() ? whole : seen, fields));
            case 3, 4 ->
                new Operation(
                        gadget,
                        name,
                        "PATCH",
                        at + query,
                        gadget ? Patches.MERGE : pick(Patches.MERGE, Patches.STRATEGIC),
                        seen -> fields);
            case 5 -> new Operation(gadget, name, "PATCH", at + query, Patches.JSON, seen -> steps);
            case 6, 7, 8 ->
                new Operation(
                        gadget, name, "PATCH", at + query + pick("", "&force=true"), Patches.APPLY, seen -> whole);
            case 9 ->
                new Operation(
                        gadget,
                        name,
                        "DELETE",
                        pick(at, at, at + "?dryRun=All", "?labelSelector=tier=iron"),
                        JSON,
                        seen -> null);
            case 10 -> new Operation(gadget, name, "GET", at, JSON, seen -> null);
            case 11 ->
                new Operation(
                        gadget,
                        name,
                        "GET",
                        pick("", "?labelSelector=tier!=gold", "?fieldSelector=metadata.name!=a", "?limit=1"),
                        JSON,
                        seen -> null);
            case 12 -> new Operation(true, name, "PATCH", at + "/status" + query, Patches.MERGE, seen -> status);
            case 13 ->
                new Operation(
                        true,
                        name,
                        "PATCH",
                        at + "/status" + query,
                        Patches.APPLY,
                        seen -> MergePatch.apply(Rest.gadget(name, "{}"), status));
            default -> new Operation(true, name, "PATCH", at + "/scale" + query, Patches.MERGE, seen -> replicas);
        };
    }

    /**
     * The real server stores an applied empty map or list and drops it on reading, so a no-op write then counts as a
     * change.
     */
    private static Tree withoutEmptyMetadata(Tree object) {
        Tree.Builder metadata = Tree.builder();
        object.tree("metadata").forEach(metadata::putUnlessEmpty);
        return object.with("metadata", metadata.build());
    }

    private Tree gadgetFields() {
        List<Tree> parts = letters().stream()
                .map(id -> some(Tree.of("weight", random.nextInt(2), "spare", true))
                        .with("id", id))
                .toList();
        Tree spec = some(Tree.builder()
                .put("count", chance(10) ? 100 : random.nextInt(10))
                .put("mode", pick("fast", "slow", "fast", "slow", null, "odd"))
                .put("serial", pick("x", "x", "x", "y"))
                .put("words", letters())
                .put("flags", letters())
                .put("notes", texts())
                .put("free", some(Tree.of("n", random.nextInt(2), "deep", texts(), "list", letters())))
                .put("parts", parts)
                .build());
        return Tree.of("metadata", metadata(), "spec", chance(4) ? spec.with("typo", 1) : spec);
    }

    private Tree mapFields() {
        return some(Tree.of("data", texts(), "binaryData", Tree.of(pick("a", "z", "z"), "AA==")))
                .with("metadata", metadata());
    }

    private Tree metadata() {
        return some(Tree.of(
                "labels", Tree.of("tier", pick("gold", "iron", "gold", "iron", null, "-bad")),
                "annotations", texts(),
                "finalizers", chance(50) ? List.of() : List.of("test.example/" + pick("a", "b"))));
    }

    private Tree jsonPatchStep(boolean gadget) {
        String path = gadget
                ? pick("/spec/words/0", "/spec/words/-", "/spec/flags/0", "/spec/notes/a", "/spec/serial")
                : pick("/data/a", "/data/b");
        return chance(20)
                ? Tree.of("op", "remove", "path", "/metadata/finalizers")
                : Tree.of("op", pick("add", "add", "replace", "remove", "test"), "path", path, "value", pick("a", "x"));
    }

    private Tree texts() {
        return some(Tree.of("a", pick("1", "2"), "b", pick("1", "2", null)));
    }

    private List<String> letters() {
        List<String> letters = new ArrayList<>(List.of("a", "b", "c", "d"));
        Collections.shuffle(letters, random);
        return letters.subList(0, random.nextInt(4));
    }

    /** Returns a random subset of the entries. */
    private Tree some(Tree entries) {
        Tree.Builder kept = Tree.builder();
        entries.forEach((key, value) -> {
            if (chance(35)) {
                kept.put(key, value);
            }
        });
        return kept.build();
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
