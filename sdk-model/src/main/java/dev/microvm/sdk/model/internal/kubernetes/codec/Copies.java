package dev.microvm.sdk.model.internal.kubernetes.codec;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Copies that the generated models need and Immutables does not make. */
public final class Copies {
    private Copies() {}

    /** Tells whether all of these lists are immutable, in which case {@code List.copyOf} makes no copy. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean areFrozen(List<? extends List<?>> lists) {
        for (List<?> list : lists) {
            if (List.copyOf(list) != list) {
                return false;
            }
        }
        return true;
    }

    public static <T> List<List<T>> freezeEach(List<List<T>> lists) {
        return lists.stream().<List<T>>map(List::copyOf).toList();
    }

    public static Map<String, String> withEntry(Map<String, String> map, String key, String value) {
        Map<String, String> copy = new LinkedHashMap<>(map);
        copy.put(key, value);
        return copy;
    }
}
