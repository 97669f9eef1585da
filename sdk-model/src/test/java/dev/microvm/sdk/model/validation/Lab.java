package dev.microvm.sdk.model.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import dev.microvm.sdk.model.manifest.Manifests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The good cluster of {@code lab.yaml}, and edited copies of it. */
record Lab(Map<String, Tree> byRole) {
    static final String TEXT = resource("lab.yaml");
    static final Lab V1BETA1 = read();
    static final Lab V1BETA2 = V1BETA1.edit(Yaml.readTree(resource("to-v1beta2.yaml")));

    static String resource(String name) {
        try (InputStream in = Lab.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Lab read() {
        Map<String, Tree> byRole = new LinkedHashMap<>();
        Manifests.parse(TEXT)
                .resources()
                .forEach(r -> byRole.put(r.annotations().get("role"), Tree.from(r.toTree())));
        return new Lab(byRole);
    }

    Lab edit(String edits) {
        return edit(Yaml.readTree(edits));
    }

    /** Takes {@code role path: value} entries. Null removes, and {@code ~} stands for {@code spec.template.spec}. */
    Lab edit(Tree edits) {
        Map<String, Tree> edited = new LinkedHashMap<>(byRole);
        edits.forEach((target, value) -> {
            List<String> steps =
                    List.of(target.replace("~", "spec.template.spec").split("[ .]", -1));
            edited.compute(steps.get(0), (role, old) -> (Tree) set(old, steps.subList(1, steps.size()), value));
        });
        return new Lab(edited);
    }

    Manifests manifests() {
        return Manifests.of(byRole.values().stream().map(Kinds::read).toList());
    }

    /** Returns a copy of a tree value with another value at a path. Null removes a field. */
    private static Object set(Object target, List<String> steps, Object value) {
        if (steps.isEmpty()) {
            return value;
        }
        String step = steps.get(0);
        List<String> rest = steps.subList(1, steps.size());
        if (target instanceof List<?> list) {
            List<Object> items = new ArrayList<>(list);
            int index = Integer.parseInt(step);
            if (index == items.size()) {
                items.add(null);
            }
            items.set(index, set(items.get(index), rest, value));
            return Tree.listOf(items);
        }
        Tree tree = target == null ? Tree.EMPTY : (Tree) target;
        Object changed = set(tree.get(step), rest, value);
        return changed == null ? tree.without(step) : tree.with(step, changed);
    }
}
