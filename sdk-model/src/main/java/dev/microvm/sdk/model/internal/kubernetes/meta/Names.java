package dev.microvm.sdk.model.internal.kubernetes.meta;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** The rules for names, labels and keys. Each returns what is wrong with the text, or nothing if it is valid. */
public final class Names {
    private static final int LABEL_LIMIT = 63;
    private static final int SUBDOMAIN_LIMIT = 253;
    private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    private static final String WORD = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
    private static final String ENDS = ", and must start and end with an alphanumeric character";
    private static final String WORD_RULE = "consist of alphanumeric characters, '-', '_' or '.'";
    private static final String NAME_PART = explain("must " + WORD_RULE + ENDS, WORD, "MyName", "my.name", "123-abc");

    private Names() {}

    /** Checks an RFC 1123 label, such as the name of a namespace. */
    public static List<String> dnsLabel(String text) {
        List<String> problems = length(text, LABEL_LIMIT);
        if (isLabel(text, 0, text.length())) {
            return problems;
        }
        String rule = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-'" + ENDS;
        return plus(
                problems,
                dnsSubdomain(text).isEmpty() ? "must not contain dots" : explain(rule, LABEL, "my-name", "123-abc"));
    }

    /** Checks an RFC 1123 subdomain, which is what most objects' names must be. */
    public static List<String> dnsSubdomain(String text) {
        List<String> problems = length(text, SUBDOMAIN_LIMIT);
        if (isSubdomain(text, text.length())) {
            return problems;
        }
        String rule = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.'";
        return plus(problems, explain(rule + ENDS, LABEL + "(\\." + LABEL + ")*", "example.com"));
    }

    /** Checks an RFC 1035 label, which must also start with a letter. */
    public static List<String> dns1035Label(String text) {
        List<String> problems = length(text, LABEL_LIMIT);
        if (isLabel(text, 0, text.length()) && text.charAt(0) >= 'a') {
            return problems;
        }
        String rule = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an"
                + " alphabetic character, and end with an alphanumeric character";
        return plus(problems, explain(rule, "[a-z]([-a-z0-9]*[a-z0-9])?", "my-name", "abc-123"));
    }

    /** Checks a name with an optional domain, such as the key of a label. */
    public static List<String> qualifiedName(String text) {
        int slash = text.indexOf('/');
        String name = text.substring(slash + 1);
        if (name.length() <= LABEL_LIMIT
                && slash <= SUBDOMAIN_LIMIT
                && isWord(name)
                && (slash < 0 || isSubdomain(text, slash))) {
            return List.of();
        }
        if (slash != text.lastIndexOf('/')) {
            return List.of("a qualified name " + NAME_PART
                    + " with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')");
        }
        List<String> problems = new ArrayList<>();
        if (slash == 0) {
            problems.add("prefix part must be non-empty");
        } else if (slash > 0) {
            dnsSubdomain(text.substring(0, slash)).forEach(problem -> problems.add("prefix part " + problem));
        }
        if (name.isEmpty()) {
            problems.add("name part must be non-empty");
        }
        length(name, LABEL_LIMIT).forEach(problem -> problems.add("name part " + problem));
        if (!isWord(name)) {
            problems.add("name part " + NAME_PART);
        }
        return problems;
    }

    public static List<String> labelValue(String text) {
        List<String> problems = length(text, LABEL_LIMIT);
        if (text.isEmpty() || isWord(text)) {
            return problems;
        }
        String rule = "a valid label must be an empty string or " + WORD_RULE + ENDS;
        return plus(problems, explain(rule, "(" + WORD + ")?", "MyValue", "my_value", "12345"));
    }

    /** Checks a key of a Secret or a ConfigMap. */
    public static List<String> dataKey(String text) {
        List<String> problems = length(text, SUBDOMAIN_LIMIT);
        if (text.isEmpty() || !hasOnlyWordCharacters(text)) {
            String rule = "a valid config key must " + WORD_RULE;
            problems = plus(problems, explain(rule, "[-._a-zA-Z0-9]+", "key.name", "KEY_NAME", "key-name"));
        }
        if (isDots(text)) {
            return plus(problems, "must not be '" + text + "'");
        }
        return text.startsWith("..") ? plus(problems, "must not start with '..'") : problems;
    }

    /** Checks the minimum that any name must meet to be usable as a URL path segment. */
    public static List<String> pathSegment(String text) {
        if (isDots(text)) {
            return List.of("may not be '" + text + "'");
        }
        List<String> problems = text.contains("/") ? List.of("may not contain '/'") : List.of();
        return text.contains("%") ? plus(problems, "may not contain '%'") : problems;
    }

    /** Returns a text's length as the server counts it. */
    public static int byteLength(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return text.getBytes(UTF_8).length;
            }
        }
        return text.length();
    }

    private static boolean isDots(String text) {
        return text.equals(".") || text.equals("..");
    }

    private static boolean isSubdomain(String text, int end) {
        int start = 0;
        for (int dot = text.indexOf('.'); dot >= 0 && dot < end; dot = text.indexOf('.', start)) {
            if (!isLabel(text, start, dot)) {
                return false;
            }
            start = dot + 1;
        }
        return isLabel(text, start, end);
    }

    private static boolean isLabel(String text, int start, int end) {
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (!isLowerOrDigit(c) && (c != '-' || i == start || i == end - 1)) {
                return false;
            }
        }
        return end > start;
    }

    private static boolean isWord(String text) {
        return !text.isEmpty()
                && isAlphanumeric(text.charAt(0))
                && isAlphanumeric(text.charAt(text.length() - 1))
                && hasOnlyWordCharacters(text);
    }

    private static boolean hasOnlyWordCharacters(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!isAlphanumeric(c) && c != '-' && c != '_' && c != '.') {
                return false;
            }
        }
        return true;
    }

    private static boolean isAlphanumeric(char c) {
        return isLowerOrDigit(c) || (c >= 'A' && c <= 'Z');
    }

    private static boolean isLowerOrDigit(char c) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    }

    private static List<String> length(String text, int limit) {
        // No character takes more than three bytes.
        return 3L * text.length() > limit && byteLength(text) > limit
                ? List.of("must be no more than " + limit + " characters")
                : List.of();
    }

    private static List<String> plus(List<String> problems, String problem) {
        List<String> all = new ArrayList<>(problems);
        all.add(problem);
        return all;
    }

    private static String explain(String rule, String regex, String... examples) {
        return rule + " (e.g. '" + String.join("',  or '", examples) + "', regex used for validation is '" + regex
                + "')";
    }
}
