package dev.microvm.sdk.model.internal.clusterapi.guest;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks the tokens of one Jinja expression. */
final class JinjaExpressions {
    private static final Set<String> OPERATORS = words("+ - * / // % ** ~ == != < <= > >= and or in if else ,");
    private static final Set<String> ARITHMETIC = words("+ - * / // % **");
    private static final Set<String> CONSTANTS = words("true false none True False None not self");
    private static final Set<String> FILTERS = words(
            "abs attr batch capitalize center count d default dictsort e escape filesizeformat first float forceescape format groupby indent"
                    + " int items join last length list lower map max min pprint random reject rejectattr replace reverse round safe select"
                    + " selectattr slice sort string striptags sum title tojson trim truncate unique upper urlencode urlize wordcount wordwrap xmlattr");

    private static final Set<String> TESTS = words(
            "boolean callable defined divisibleby eq equalto escaped even false filter float ge greaterthan gt in integer iterable"
                    + " le lessthan lower lt mapping ne none number odd sameas sequence string test true undefined upper");

    private JinjaExpressions() {}

    static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }

    private static boolean isName(String token) {
        return !token.isEmpty() && (Character.isLetter(token.charAt(0)) || token.startsWith("_"));
    }

    private static boolean isString(String token) {
        return token.startsWith("'") || token.startsWith("\"");
    }

    private static boolean isNumber(String token) {
        return !token.isEmpty() && Character.isDigit(token.charAt(0));
    }

    /** Tells whether values and operators alternate, given that the brackets pair up. */
    static boolean isWellFormed(List<String> tokens) {
        boolean wantsValue = true;
        boolean afterTest = false;
        int depth = 0;
        String previous = "";
        for (String token : tokens) {
            boolean isValue = isName(token) || isNumber(token) || isString(token);
            boolean opens = "([{".contains(token);
            boolean closes = ")]}".contains(token);
            boolean isValid;
            if (previous.equals(".") || previous.equals("|")) {
                isValid = isName(token) || (previous.equals(".") && isNumber(token));
                wantsValue = false;
            } else if (wantsValue) {
                // A list may be empty or end in a comma, a slice may lack a bound, and a call may spread a list.
                boolean afterSeparator = depth > 0 && "([{,:".contains(previous);
                isValid = isValue
                        || opens
                        || "+-".contains(token)
                        || (afterSeparator && (closes || "**:,".contains(token)));
                wantsValue = !closes && (!isValue || token.equals("not"));
            } else if (isValue && !OPERATORS.contains(token) && !token.equals("is") && !token.equals("not")) {
                isValid = afterTest || (isString(token) && isString(previous));
            } else if (token.equals("not")) {
                // It is the first half of "not in".
                isValid = true;
            } else {
                isValid =
                        !token.equals(";") && (depth > 0 || !"=:".contains(token)) && (afterTest || !token.equals("{"));
                wantsValue = !closes;
            }
            if (!isValid) {
                return false;
            }
            depth += opens ? 1 : closes ? -1 : 0;
            afterTest = token.equals("is") || (afterTest && !OPERATORS.contains(token));
            previous = token;
        }
        return !wantsValue || previous.equals(",");
    }

    /** Returns the first unknown filter or test that Jinja is certain to look up. */
    static Optional<String> unknownFilterOrTest(List<String> expression) {
        return unknownFilter(expression.contains("if") ? evaluated(expression) : expression)
                .or(() -> unknownTest(evaluated(expression)));
    }

    private static Optional<String> unknownFilter(List<String> tokens) {
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i - 1).equals("|") && !FILTERS.contains(tokens.get(i)))
                .mapToObj(tokens::get)
                .findFirst();
    }

    /** Returns the tokens that are sure to be evaluated: the condition if there is one, and only up to an {@code and} or an {@code or}. */
    private static List<String> evaluated(List<String> tokens) {
        return tokens.subList(tokens.indexOf("if") + 1, tokens.size()).stream()
                .takeWhile(token -> !Set.of("if", "else", "and", "or").contains(token))
                .toList();
    }

    private static Optional<String> unknownTest(List<String> tokens) {
        List<String> plain =
                tokens.stream().filter(token -> !token.equals("not")).toList();
        return IntStream.range(1, plain.size())
                .filter(i -> plain.get(i - 1).equals("is") && !TESTS.contains(plain.get(i)))
                .mapToObj(plain::get)
                .findFirst();
    }

    /** Returns the evaluated tokens from each operand on: the first operand, and each after an arithmetic operator. */
    static Stream<List<String>> operands(List<String> expression) {
        List<String> tokens = evaluated(expression);
        return IntStream.range(0, tokens.size())
                .filter(i -> i == 0 || ARITHMETIC.contains(tokens.get(i - 1)))
                .mapToObj(i -> tokens.subList(i, tokens.size()));
    }

    /** Tells whether an undefined value fails when this token follows it. */
    static boolean failsOnUndefined(String token) {
        return ARITHMETIC.contains(token) || Set.of(".", "[", "(").contains(token);
    }

    /** Returns the variable with which an expression begins, and the keys that it then follows. */
    static List<String> leadingPath(List<String> tokens) {
        List<String> path = new ArrayList<>();
        if (isName(tokens.get(0)) && !CONSTANTS.contains(tokens.get(0))) {
            path.add(tokens.get(0));
            for (int i = 1; i + 1 < tokens.size() && tokens.get(i).equals(".") && isName(tokens.get(i + 1)); i += 2) {
                path.add(tokens.get(i + 1));
            }
        }
        return path;
    }
}
