package dev.microvm.sdk.testing.internal.apiserver.patch;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON patches (RFC 6902), as leniently as the API server applies them. */
public final class JsonPatch {
    private static final int MAX_OPERATIONS = 10_000;
    private static final int MAX_COPIED_BYTES = 3 * 1024 * 1024;

    /** Makes a new container from one that holds the place which a pointer names. */
    private interface Edit {
        Object apply(Object container, String step);
    }

    private Object document;
    private long copiedBytes;

    private JsonPatch(Tree document) {
        this.document = document;
    }

    /**
     * Applies a patch.
     *
     * @throws Failure 400 if it is no list of objects, and 422 if an operation cannot be done
     */
    public static Tree apply(Tree target, @Nullable Object patch) {
        if (!(patch instanceof List<?> operations) || !operations.stream().allMatch(Tree.class::isInstance)) {
            throw Failure.badRequest("error decoding patch: a JSON patch is an array of operations");
        }
        if (operations.size() > MAX_OPERATIONS) {
            throw new Failure(
                    413,
                    "RequestEntityTooLarge",
                    "Request entity too large: The allowed maximum operations in a JSON patch is " + MAX_OPERATIONS
                            + ", got " + operations.size(),
                    null);
        }
        JsonPatch run = new JsonPatch(target);
        operations.forEach(operation -> run.perform((Tree) operation));
        if (run.document instanceof Tree result) {
            return result;
        }
        throw rejected();
    }

    private void perform(Tree operation) {
        List<String> path = pointer(operation.get("path"));
        Object value = operation.get("value");
        switch (operation.string("op")) {
            case "add" -> add(path, value);
            case "remove" -> edit(path, JsonPatch::without);
            case "replace" -> {
                if (path.isEmpty() && value != null) {
                    document = value;
                } else {
                    edit(path, (container, step) -> with(container, step, value));
                }
            }
            case "move" -> {
                List<String> from = pointer(operation.get("from"));
                Object moved = find(from);
                edit(from, JsonPatch::without);
                add(path, moved);
            }
            case "copy" -> {
                Object copied = find(pointer(operation.get("from")));
                copiedBytes += Json.toBytes(copied).length;
                if (copiedBytes > MAX_COPIED_BYTES) {
                    throw rejected();
                }
                add(path, copied);
            }
            case "test" -> {
                if (!Objects.equals(find(path), value)) {
                    throw rejected();
                }
            }
            default -> throw rejected();
        }
    }

    private void add(List<String> path, @Nullable Object value) {
        edit(path, (container, step) -> {
            if (!(container instanceof List<?> list)) {
                return with(container, step, value);
            }
            List<@Nullable Object> items = new ArrayList<>(list);
            items.add(step.equals("-") ? list.size() : index(step, list.size() + 1), value);
            return Tree.listOf(items);
        });
    }

    /** A missing field of an object that exists reads as null. */
    private @Nullable Object find(List<String> path) {
        Object current = document;
        for (String step : path) {
            current = child(current, step);
        }
        return current;
    }

    private void edit(List<String> path, Edit edit) {
        if (path.isEmpty()) {
            throw rejected();
        }
        document = edit(document, path, edit);
    }

    private static Object edit(@Nullable Object container, List<String> path, Edit edit) {
        if (!(container instanceof Tree || container instanceof List)) {
            throw rejected();
        }
        String step = path.get(0);
        return path.size() == 1
                ? edit.apply(container, step)
                : with(container, step, edit(child(container, step), path.subList(1, path.size()), edit));
    }

    private static @Nullable Object child(@Nullable Object container, String step) {
        if (container instanceof Tree object) {
            return object.get(step);
        }
        if (container instanceof List<?> list) {
            return list.get(index(step, list.size()));
        }
        throw rejected();
    }

    private static Object with(Object container, String step, @Nullable Object value) {
        if (container instanceof Tree object) {
            return object.with(step, value);
        }
        List<@Nullable Object> items = new ArrayList<>((List<?>) container);
        items.set(index(step, items.size()), value);
        return Tree.listOf(items);
    }

    private static Object without(Object container, String step) {
        if (container instanceof Tree object) {
            if (!object.containsKey(step)) {
                throw rejected();
            }
            return object.without(step);
        }
        List<@Nullable Object> items = new ArrayList<>((List<?>) container);
        items.remove(index(step, items.size()));
        return Tree.listOf(items);
    }

    /** A negative index counts from the end. */
    private static int index(String step, int size) {
        int index = step.matches("[+-]?\\d{1,9}") ? Integer.parseInt(step) : size;
        if (index >= size || index < -size) {
            throw rejected();
        }
        return index < 0 ? index + size : index;
    }

    private static List<String> pointer(@Nullable Object text) {
        if (!(text instanceof String pointer)) {
            throw rejected();
        }
        return Stream.of(pointer.split("/", -1))
                .skip(1)
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList();
    }

    /**
     * Returns the failure for a patch that cannot be applied. Like the real server's, it does not say what was wrong.
     */
    private static Failure rejected() {
        return Failure.generic(422);
    }
}
