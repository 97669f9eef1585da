package dev.microvm.sdk.model.internal.document.template;

import java.util.regex.Pattern;

/** Builds the message for an unset variable. In a Secret, what looks like a variable may be part of a password. */
final class UnsetMessages {
    private static final Pattern SECRET = Pattern.compile("kind\\W++Secret\\b");
    private static final Pattern DATA = Pattern.compile("\\b(data|stringData)\\W{0,2}:");
    private static final Pattern USUAL_NAME = Pattern.compile("[A-Z][A-Z0-9_]*+");
    private static final String MARKER = "\n---";

    private final String template;
    private int documentEnd;
    private boolean inSecret;

    UnsetMessages(String template) {
        this.template = template;
    }

    /** Returns the message for the variable at a position, which must not lie before the last one. */
    String of(String name, int position) {
        if (position >= documentEnd) {
            int next = template.indexOf(MARKER, position);
            documentEnd = next < 0 ? template.length() : next;
            String document = template.substring(template.lastIndexOf(MARKER, position) + 1, documentEnd);
            inSecret = SECRET.matcher(document).find() && DATA.matcher(document).find();
        }
        boolean opensWord = position == 0 || " \t\"'".indexOf(template.charAt(position - 1)) >= 0;
        return !inSecret || (USUAL_NAME.matcher(name).matches() && (opensWord || name.contains("_")))
                ? "the variable " + name + " is not set; give it a value, or a default as in ${" + name + ":=value}"
                : "a variable in this Secret is not set; give it a value, or write '$${' if it is part of the data";
    }
}
