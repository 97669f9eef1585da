package dev.microvm.sdk.testing.internal.apiserver.wire;

import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.List;
import java.util.Map;

/** The parameters of a URL, read as the API server reads them. */
public record Query(Map<String, List<String>> parameters) {
    public boolean has(String name) {
        return parameters.containsKey(name);
    }

    public List<String> all(String name) {
        return parameters.getOrDefault(name, List.of());
    }

    public String text(String name) {
        return all(name).isEmpty() ? "" : all(name).get(0);
    }

    /** Anything but {@code false} and {@code 0} is true, even an empty value. */
    public boolean flag(String name) {
        return has(name) && !text(name).equals("0") && !text(name).equalsIgnoreCase("false");
    }

    /** Returns 0 for a parameter that is absent. */
    public long number(String name) {
        requireNumber(name);
        return has(name) ? Long.parseLong(text(name)) : 0;
    }

    public void requireNumber(String name) {
        if (has(name) && !text(name).matches("[+-]?\\d{1,18}")) {
            throw Failure.badRequest("strconv.ParseInt: parsing " + GoText.quote(text(name)) + ": invalid syntax");
        }
    }
}
