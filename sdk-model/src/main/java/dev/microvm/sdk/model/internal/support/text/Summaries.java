package dev.microvm.sdk.model.internal.support.text;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Fits lists and counts into messages. */
public final class Summaries {
    private static final int SHOWN = 20;
    private static final int LONGEST_TEXT = 2000;
    private static final String GAP = "...";

    private Summaries() {}

    /** Returns the heading with a single item on its line, or with the first items below it. */
    public static String of(String heading, List<String> items) {
        return shorten(heading) + (items.size() == 1 ? ": " : ":\n  ") + first(items, "\n  ");
    }

    /** Returns the first items on one line. */
    public static String join(List<?> items) {
        return first(items, "; ");
    }

    private static String first(List<?> items, String separator) {
        String more = items.size() > SHOWN ? separator + "and " + (items.size() - SHOWN) + " more" : "";
        return items.stream()
                .limit(SHOWN)
                .map(item -> shorten(item.toString()))
                .collect(Collectors.joining(separator, "", more));
    }

    /** Leaves the middle out of a text that is longer than any real message or path. */
    public static String shorten(String text) {
        if (text.length() <= LONGEST_TEXT) {
            return text;
        }
        int kept = (LONGEST_TEXT - GAP.length()) / 2;
        int tail = text.length() - kept;
        return text.substring(0, Character.isLowSurrogate(text.charAt(kept)) ? kept - 1 : kept)
                + GAP
                + text.substring(Character.isLowSurrogate(text.charAt(tail)) ? tail + 1 : tail);
    }

    /** Returns each name with its number, as in {@code Service (2), Pod (1)}. */
    public static String tally(Map<String, ? extends Number> counts) {
        return first(
                counts.entrySet().stream()
                        .map(count -> count.getKey() + " (" + count.getValue() + ")")
                        .toList(),
                ", ");
    }

    /** Returns a number with its noun, as in {@code 1 error} or {@code 2 errors}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
