package dev.microvm.sdk.model.internal.kubernetes.meta;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector.Operator;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector.Requirement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads the text of a label selector, and rejects malformed text with the API server's message. */
final class LabelSelectorParser {
    private static final Pattern TOKEN = Pattern.compile("!=|==|[=!(),<>]|[^=!(),<> \\t\\r\\n]++");
    private static final String SYMBOLS = "=!(),<>";
    private static final String END = "";

    private final Deque<String> tokens = new ArrayDeque<>();

    LabelSelectorParser(String text) {
        TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
    }

    List<Requirement> requirements() {
        if (!startsRequirement() && !tokens.isEmpty()) {
            throw unexpected(peek(), "!, identifier, or 'end of string'");
        }
        List<Requirement> requirements = new ArrayList<>();
        while (!tokens.isEmpty()) {
            try {
                requirements.add(requirement());
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("unable to parse requirement: " + e.getMessage(), e);
            }
            String separator = next();
            if (!endsRequirement(separator)) {
                throw unexpected(separator, "',' or 'end of string'");
            }
            if (separator.equals(",") && !startsRequirement()) {
                throw unexpected(peek(), "identifier after ','");
            }
        }
        return List.copyOf(requirements);
    }

    private Requirement requirement() {
        boolean negated = skip("!");
        String key = next();
        if (!isWord(key)) {
            throw unexpected(key, "identifier");
        }
        List<String> problems = Names.qualifiedName(key);
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(FieldError.invalid(FieldPath.ROOT, key, String.join("; ", problems))
                    .toString());
        }
        if (negated || endsRequirement(peek())) {
            return new Requirement(key, negated ? Operator.DOES_NOT_EXIST : Operator.EXISTS, List.of());
        }
        String operator = next();
        return checked(
                switch (operator) {
                    case "=", "==" -> new Requirement(key, Operator.IN, value());
                    case "!=" -> new Requirement(key, Operator.NOT_IN, value());
                    case ">" -> new Requirement(key, Operator.GREATER_THAN, value());
                    case "<" -> new Requirement(key, Operator.LESS_THAN, value());
                    case "in" -> new Requirement(key, Operator.IN, values());
                    case "notin" -> new Requirement(key, Operator.NOT_IN, values());
                    default -> throw unexpected(operator, "in, notin, =, ==, !=, gt, lt");
                });
    }

    private List<String> value() {
        String value = endsRequirement(peek()) ? "" : next();
        if (!value.isEmpty() && !isWord(value)) {
            throw unexpected(value, "identifier");
        }
        return List.of(value);
    }

    private List<String> values() {
        if (!skip("(")) {
            throw new IllegalArgumentException("found '" + peek() + "' expected: '('");
        }
        if (!isWord(peek()) && !peek().equals(",") && !peek().equals(")")) {
            throw unexpected(peek(), "',', ')' or identifier");
        }
        Set<String> values = new TreeSet<>();
        while (true) {
            String value = isWord(peek()) ? next() : "";
            values.add(value);
            if (skip(")")) {
                return List.copyOf(values);
            }
            if (!skip(",")) {
                throw unexpected(peek(), value.isEmpty() ? "',', or identifier" : "',' or ')'");
            }
        }
    }

    private static Requirement checked(Requirement requirement) {
        List<FieldError> errors = new ArrayList<>();
        boolean numeric =
                requirement.operator() == Operator.GREATER_THAN || requirement.operator() == Operator.LESS_THAN;
        for (int i = 0; i < requirement.values().size(); i++) {
            String value = requirement.values().get(i);
            FieldPath path = FieldPath.of("values").index(i);
            if (numeric && !value.matches("[+-]?\\d{1,18}")) {
                errors.add(FieldError.invalid(path, value, "for 'Gt', 'Lt' operators, the value must be an integer"));
            }
            List<String> problems = Names.labelValue(value);
            if (!problems.isEmpty()) {
                errors.add(FieldError.invalid(path.key(requirement.key()), value, String.join("; ", problems)));
            }
        }
        if (!errors.isEmpty()) {
            throw new IllegalArgumentException(FieldError.summarize(errors));
        }
        return requirement;
    }

    private boolean startsRequirement() {
        return isWord(peek()) || peek().equals("!");
    }

    private static boolean endsRequirement(String token) {
        return token.equals(END) || token.equals(",");
    }

    private static boolean isWord(String token) {
        return !token.equals(END) && SYMBOLS.indexOf(token.charAt(0)) < 0;
    }

    private String peek() {
        return tokens.isEmpty() ? END : tokens.getFirst();
    }

    private String next() {
        return tokens.isEmpty() ? END : tokens.removeFirst();
    }

    private boolean skip(String token) {
        return peek().equals(token) && !next().isEmpty();
    }

    private static IllegalArgumentException unexpected(String found, String expected) {
        return new IllegalArgumentException("found '" + found + "', expected: " + expected);
    }
}
