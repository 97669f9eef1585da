package dev.microvm.sdk.model.internal.clusterapi.node;

import java.util.regex.Pattern;

/** Keeps text literal in bootstrap data, all of which cloud-init runs as a Jinja template. */
public final class Jinja {
    /** A brace that begins an expression, a statement or a comment. */
    private static final Pattern OPENING = Pattern.compile("\\{(?=[{%#])");

    /** It has no quotes and no spaces, so the YAML that Cluster API writes around it changes nothing. */
    private static final String LITERAL_BRACE = "{%raw%}{{%endraw%}";

    private Jinja() {}

    public static boolean isIn(String text) {
        return OPENING.matcher(text).find();
    }

    public static String quote(String text) {
        return OPENING.matcher(text).replaceAll(LITERAL_BRACE);
    }

    /** Undoes {@link #quote}. For a real template, quoting the result gives another text. */
    public static String unquote(String quoted) {
        return quoted.replace(LITERAL_BRACE, "{");
    }
}
