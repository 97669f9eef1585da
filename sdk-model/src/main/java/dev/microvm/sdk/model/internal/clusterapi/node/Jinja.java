package dev.microvm.sdk.model.internal.clusterapi.node;

import java.util.regex.Pattern;

/** Keeps text literal in bootstrap data, all of which cloud-init runs as a Jinja template. */
public final class Jinja {
    /** A brace that begins an expression, a statement or a comment. */
    private static final Pattern OPENING = Pattern.compile("\\{(?=[{%#])");

    /**
     * Jinja for a literal brace. It has no quotes or spaces, so the way that Cluster API quotes it in YAML cannot
     * change it.
     */
    private static final String LITERAL_BRACE = "{%raw%}{{%endraw%}";

    private Jinja() {}

    public static boolean isIn(String text) {
        return OPENING.matcher(text).find();
    }

    public static String quote(String text) {
        return OPENING.matcher(text).replaceAll(LITERAL_BRACE);
    }

    /** Reverses {@link #quote}. If the input has real Jinja tags, quoting the result does not reproduce it. */
    public static String unquote(String quoted) {
        return quoted.replace(LITERAL_BRACE, "{");
    }
}
