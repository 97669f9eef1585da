package dev.microvm.sdk.model.internal.kubernetes.meta;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises the path of a key that is really a piece of a Secret's value, which YAML split because it was not quoted.
 */
public final class SecretFields {
    /** What to say in place of a message about such a key. */
    public static final String MESSAGE = "YAML reads a key here that may be part of a Secret's value, so it is not"
            + " shown; put the value in quotes, with a space after the colon before it";

    private static final Pattern ENTRY = Pattern.compile("(data|stringData)(?:\\[(.*)]|[.\\[](.*))", Pattern.DOTALL);

    private SecretFields() {}

    /** Tells whether a path leads into a value of a Secret, or to a key that was written without a value. */
    public static boolean quotesValue(Tree object, String field) {
        if (!object.string("kind").equals("Secret")) {
            return false;
        }
        Matcher entry = ENTRY.matcher(field);
        if (!entry.matches()) {
            return isBare(object, field);
        }
        String key = entry.group(2);
        return key == null
                ? object.tree(entry.group(1)).get(entry.group(3)) == null
                : isBare(object.tree("data"), key) || isBare(object.tree("stringData"), key);
    }

    private static boolean isBare(Tree fields, String key) {
        return fields.containsKey(key) && fields.get(key) == null;
    }
}
