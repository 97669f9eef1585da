package dev.microvm.sdk.model.internal.support.text;

import java.util.List;
import java.util.stream.Collectors;

/** Fits lists and counts into messages. */
public final class Summaries {
    private static final int SHOWN = 20;

    private Summaries() {}

    /** Returns the heading with a single item on its line, or with several below it. */
    public static String of(String heading, List<String> items) {
        if (items.size() == 1) {
            return heading + ": " + items.get(0);
        }
        String more = items.size() > SHOWN ? "\n  and " + (items.size() - SHOWN) + " more" : "";
        return items.stream().limit(SHOWN).collect(Collectors.joining("\n  ", heading + ":\n  ", more));
    }

    /** Returns all the items on one line. */
    public static String join(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining("; "));
    }

    /** Returns a number with its noun, as in {@code 1 error} or {@code 2 errors}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
