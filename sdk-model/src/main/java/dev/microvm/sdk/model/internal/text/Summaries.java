package dev.microvm.sdk.model.internal.text;

import java.util.List;
import java.util.stream.Collectors;

/** Fits a list of mistakes into the message of an exception. */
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
}
