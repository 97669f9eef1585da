package dev.microvm.sdk.model.internal.document.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a template into parts, by the grammar of the envsubst library that clusterctl uses. */
final class TemplateParser {
    private static final int MAX_NESTING = 20;
    private static final int MAX_NESTED = 1000;
    private static final Pattern SPACED_NAME = Pattern.compile("[ \\t]*+([\\p{L}\\p{Nd}_]++)[ \\t]*+}");

    /** Longer operators come before their prefixes. */
    private static final List<String> OPERATORS = List.of(
            ":=", ":-", ":?", ":+", "=", ":", "^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%", "/");

    private final String text;
    private int position;
    private int nestedVariables;

    TemplateParser(String text) {
        this.text = text;
    }

    boolean hasNext() {
        return position < text.length();
    }

    int position() {
        return position;
    }

    /** Returns the next part. A text part never extends past the end of its line. */
    Part next() {
        if (skip("$$")) {
            return new Part.Text("$");
        }
        if (skip("${")) {
            nestedVariables = 0;
            return variable(0);
        }
        int start = position;
        do {
            position++;
        } while (hasNext() && text.charAt(position) != '$' && text.charAt(position - 1) != '\n');
        return new Part.Text(text.substring(start, position));
    }

    private Part variable(int depth) {
        Matcher spaced = SPACED_NAME.matcher(text).region(position, text.length());
        if (spaced.lookingAt()) {
            position = spaced.end();
            return new Part.Variable(spaced.group(1), "", List.of());
        }
        boolean length = skip("#");
        String name = name();
        if (name.isEmpty()) {
            return new Part.Mistake("unable to parse variable name after '${'; write '$${' to keep it as text");
        }
        if (depth > MAX_NESTING) {
            return new Part.Mistake("variables are nested more than " + MAX_NESTING + " deep");
        }
        String operator = length ? "len" : operator();
        List<List<Part>> arguments = arguments(operator, depth);
        Optional<Part> nested = arguments.stream()
                .flatMap(List::stream)
                .filter(Part.Mistake.class::isInstance)
                .findFirst();
        if (nested.isPresent()) {
            return nested.get();
        }
        if (operator.startsWith("/") && arguments.size() < 2) {
            return new Part.Mistake("a replacement needs its second slash, as in ${NAME/a/b}");
        }
        return skip("}")
                ? new Part.Variable(name, operator, arguments)
                : new Part.Mistake("missing closing brace after a variable's name; a default is written"
                        + " ${NAME:=value}, and '$${' keeps the text as it is");
    }

    private String name() {
        int start = position;
        while (hasNext() && (Character.isLetterOrDigit(text.codePointAt(position)) || text.charAt(position) == '_')) {
            position += Character.charCount(text.codePointAt(position));
        }
        return text.substring(start, position);
    }

    private String operator() {
        for (String operator : OPERATORS) {
            if (skip(operator)) {
                return operator;
            }
        }
        return "";
    }

    private List<List<Part>> arguments(String operator, int depth) {
        return switch (operator) {
            case "", "len", "^", "^^", ",", ",," -> List.of();
            case ":", "/", "//", "/#", "/%" -> {
                String separator = operator.substring(0, 1);
                boolean escapes = separator.equals("/");
                List<Part> first = argument(separator + "}", escapes, depth);
                yield skip(separator) ? List.of(first, argument("}", escapes, depth)) : List.of(first);
            }
            default -> List.of(argument("}", false, depth));
        };
    }

    private List<Part> argument(String terminators, boolean escapes, int depth) {
        List<Part> parts = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        while (hasNext() && terminators.indexOf(text.charAt(position)) < 0) {
            if (escapes && (skip("\\/") || skip("\\\\") || skip("$$"))) {
                literal.append(text.charAt(position - 1));
            } else if (skip("${")) {
                flush(literal, parts);
                Part nested = ++nestedVariables > MAX_NESTED
                        ? new Part.Mistake("more than " + MAX_NESTED + " variables are nested in one")
                        : variable(depth + 1);
                parts.add(nested);
                if (nested instanceof Part.Mistake) {
                    return parts;
                }
            } else {
                literal.append(text.charAt(position++));
            }
        }
        flush(literal, parts);
        return parts;
    }

    private static void flush(StringBuilder literal, List<Part> parts) {
        if (!literal.isEmpty()) {
            parts.add(new Part.Text(literal.toString()));
            literal.setLength(0);
        }
    }

    private boolean skip(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }
}
