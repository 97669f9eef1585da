package dev.microvm.sdk.model.internal.clusterapi.guest;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses a template just enough to find where Jinja would reject it. When in doubt, it accepts the template.
 *
 * <p>No Java library has exactly Jinja's grammar, and the differences matter here.
 */
final class JinjaSyntax {
    private static final Pattern OPENING = Pattern.compile("\\{[{%#][-+]?");
    private static final Pattern RAW = Pattern.compile("\\s*+raw\\s*+-?%}");
    private static final Pattern END_OF_RAW = Pattern.compile("\\{%[-+]?\\s*+endraw\\s*+[-+]?%}");
    private static final Pattern END_OF_COMMENT = Pattern.compile("#}");
    private static final Pattern END_OF_EXPRESSION = Pattern.compile("\\s*+-?}}");
    private static final Pattern END_OF_STATEMENT = Pattern.compile("\\s*+[-+]?%}");
    private static final Pattern TOKEN = Pattern.compile(
            "\\s*+([\\p{L}_]\\w*+|\\d\\w*+|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|\\*\\*|//|[=!<>]=|[-+*/%~<>=.:|,;\\[\\](){}])",
            Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

    private static final Set<String> BLOCKS =
            Set.of("if", "for", "macro", "call", "filter", "with", "block", "autoescape");
    private static final Set<String> OTHER_STATEMENTS = Set.of("do", "print", "include", "import", "from", "extends");

    /** A syntax error, and the offset of the tag that it is in. */
    record Fault(int offset, String problem) {}

    /** An expression that is evaluated whatever the statements do. */
    record Expression(int offset, List<String> tokens) {}

    private record Block(int offset, String name) {}

    private final String template;
    private final Deque<Block> openBlocks = new ArrayDeque<>();
    private final List<Expression> expressions = new ArrayList<>();
    private final Set<String> namesInStatements = new HashSet<>();
    private final Optional<Fault> fault;
    private int position;

    JinjaSyntax(String template) {
        this.template = template;
        this.fault = read();
    }

    /** Returns the first fault, after which Jinja reads no further. */
    Optional<Fault> fault() {
        return fault;
    }

    List<Expression> expressions() {
        return expressions;
    }

    /** Tells whether a statement may give this name a value. */
    boolean mayDefine(String name) {
        return namesInStatements.contains(name);
    }

    private Optional<Fault> read() {
        Matcher opening = OPENING.matcher(template);
        while (opening.find(position)) {
            int start = opening.start();
            position = opening.end();
            char kind = template.charAt(start + 1);
            Optional<String> problem;
            if (kind == '#') {
                problem = skipTo(END_OF_COMMENT, "\"{#\" begins a comment that never ends");
            } else if (kind == '%' && take(RAW).isPresent()) {
                problem = skipTo(END_OF_RAW, "{% raw %} has no {% endraw %}");
            } else {
                problem = tag(start, kind == '{');
            }
            if (problem.isPresent()) {
                return problem.map(text -> new Fault(start, text));
            }
        }
        return Optional.ofNullable(openBlocks.peek())
                .map(block ->
                        new Fault(block.offset(), "{% " + block.name() + " %} has no {% end" + block.name() + " %}"));
    }

    private Optional<MatchResult> take(Pattern pattern) {
        Matcher matcher = pattern.matcher(template).region(position, template.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(matcher);
    }

    private Optional<String> skipTo(Pattern end, String problem) {
        Matcher matcher = end.matcher(template);
        if (!matcher.find(position)) {
            return Optional.of(problem);
        }
        position = matcher.end();
        return Optional.empty();
    }

    private Optional<String> tag(int start, boolean isExpression) {
        String malformed =
                isExpression ? "\"{{\" begins no expression of Jinja's" : "\"{%\" begins no statement of Jinja's";
        List<String> tokens = new ArrayList<>();
        Deque<Integer> brackets = new ArrayDeque<>();
        while (!brackets.isEmpty()
                || take(isExpression ? END_OF_EXPRESSION : END_OF_STATEMENT).isEmpty()) {
            String token = take(TOKEN).map(found -> found.group(1)).orElse("");
            int closes = token.isEmpty() ? -1 : ")]}".indexOf(token);
            if (token.isEmpty() || (closes >= 0 && !Integer.valueOf(closes).equals(brackets.poll()))) {
                return Optional.of(
                        token.isEmpty()
                                        && template.startsWith(
                                                "\\\"", position + (template.startsWith(" ", position) ? 1 : 0))
                                ? "Cluster API puts a backslash before each double quote of a command, which Jinja cannot read inside a tag"
                                : malformed);
            }
            if ("([{".contains(token)) {
                brackets.push("([{".indexOf(token));
            }
            tokens.add(token);
        }
        if (!isExpression) {
            return statement(start, tokens) ? Optional.empty() : Optional.of(malformed + " that can stand here");
        }
        if (openBlocks.isEmpty()) {
            expressions.add(new Expression(start, tokens));
        }
        return JinjaExpressions.isWellFormed(tokens) ? Optional.empty() : Optional.of(malformed);
    }

    private boolean statement(int start, List<String> tokens) {
        String name = tokens.isEmpty() ? "" : tokens.get(0);
        List<String> rest = tokens.stream().skip(1).toList();
        String inside = openBlocks.isEmpty() ? "" : openBlocks.peek().name();
        if (name.equals("if") || name.equals("elif")) {
            boolean hasColon = !rest.isEmpty() && rest.get(rest.size() - 1).equals(":");
            if (!JinjaExpressions.isWellFormed(hasColon ? rest.subList(0, rest.size() - 1) : rest)) {
                return false;
            }
        } else {
            namesInStatements.addAll(rest);
        }
        if (BLOCKS.contains(name) || (name.equals("set") && !rest.contains("="))) {
            openBlocks.push(new Block(start, name));
            return !name.equals("for") || rest.contains("in");
        }
        if (name.equals("end" + inside) && !inside.isEmpty()) {
            openBlocks.pop();
            return true;
        }
        return switch (name) {
            case "elif" -> inside.equals("if");
            case "else" -> inside.equals("if") || inside.equals("for");
            case "set" -> true;
            default -> OTHER_STATEMENTS.contains(name);
        };
    }
}
