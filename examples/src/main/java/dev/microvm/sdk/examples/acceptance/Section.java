package dev.microvm.sdk.examples.acceptance;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.manifest.Document;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value in the settings file, with its position, so that errors can name the line. */
record Section(Document document, String path, @Nullable Object value) {
    /** Returns this map, and fails if it has a key that is not among the given ones. */
    Section withKeys(String... known) {
        for (String key : map().keySet()) {
            if (!List.of(known).contains(key)) {
                throw get(key).invalid("unknown key; the keys here are " + String.join(", ", known));
            }
        }
        return this;
    }

    Section get(String key) {
        return new Section(document, path.isEmpty() ? key : path + "." + key, map().get(key));
    }

    <T> Optional<T> optional(Function<Section, T> reader) {
        return value == null ? Optional.empty() : Optional.of(reader.apply(this));
    }

    Map<String, @Nullable Object> map() {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        Map<?, ?> map = as(Map.class, "a map");
        map.forEach((key, child) -> copy.put(String.valueOf(key), child));
        return copy;
    }

    /** Returns the items of a list that has at least one. */
    List<Section> items() {
        List<?> list = as(List.class, "a list");
        if (list.isEmpty()) {
            throw invalid("must not be empty");
        }
        return IntStream.range(0, list.size())
                .mapToObj(i -> new Section(document, path + "[" + i + "]", list.get(i)))
                .toList();
    }

    String text() {
        return as(String.class, "text; put it in quotes");
    }

    boolean flag() {
        return as(Boolean.class, "true or false");
    }

    long positiveNumber() {
        long number = as(Long.class, "a whole number");
        if (number < 1) {
            throw invalid("must be at least 1");
        }
        return number;
    }

    InvalidException invalid(String why) {
        return new InvalidException(
                document.file() + ":" + document.lineOf(path) + ": " + path + ": " + why, List.of());
    }

    private <T> T as(Class<T> type, String wanted) {
        if (!type.isInstance(value)) {
            throw invalid(value == null ? "required" : "must be " + wanted);
        }
        return type.cast(value);
    }
}
