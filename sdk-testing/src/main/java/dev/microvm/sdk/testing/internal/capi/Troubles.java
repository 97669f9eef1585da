package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The injected faults that are in effect. Each is removed with its object, so a new object of the same name starts
 * without it.
 */
final class Troubles {
    private final Map<String, List<Trouble>> byUid = new HashMap<>();

    void add(CapiObject target, Trouble trouble) {
        byUid.computeIfAbsent(target.uid(), unused -> new ArrayList<>()).add(trouble);
    }

    void remove(CapiObject target, Trouble trouble) {
        byUid.getOrDefault(target.uid(), new ArrayList<>()).remove(trouble);
    }

    void forget(CapiObject deleted) {
        byUid.remove(deleted.uid());
    }

    List<Trouble> of(CapiObject target, Trouble.Sort sort) {
        List<Trouble> all = byUid.get(target.uid());
        return all == null
                ? List.of()
                : all.stream().filter(trouble -> trouble.sort() == sort).toList();
    }

    boolean has(CapiObject target, Trouble.Sort sort) {
        return !of(target, sort).isEmpty();
    }
}
