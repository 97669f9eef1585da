package dev.microvm.sdk.model.internal.support.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Guesses what a misspelt name was meant to be. */
public final class Spelling {
    /** The search ignores candidates beyond this many. */
    public static final int MOST_CANDIDATES = 200;

    private static final int LONGEST = 100;

    private Spelling() {}

    /** Returns the nearest other name, ignoring case, if it is only a typo or two away. */
    public static Optional<String> closest(String name, Collection<String> candidates) {
        if (name.length() > LONGEST) {
            return Optional.empty();
        }
        int allowed = name.length() < 6 ? 1 : 2;
        return candidates.stream()
                .limit(MOST_CANDIDATES)
                .filter(candidate -> !candidate.equals(name) && Math.abs(candidate.length() - name.length()) <= allowed)
                .filter(candidate -> distance(name, candidate) <= allowed)
                .min(Comparator.comparingInt(candidate -> distance(name, candidate)));
    }

    /** Returns a clause that starts with a semicolon and suggests the nearest name, or an empty string. */
    public static String suggestion(String name, Collection<String> candidates) {
        return closest(name, candidates)
                .map(near -> "; did you mean " + near + "?")
                .orElse("");
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String first, String second) {
        String a = first.toLowerCase(Locale.ROOT);
        String b = second.toLowerCase(Locale.ROOT);
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
