package dev.microvm.sdk.model.internal.document.template;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.yaml.Encodings;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** A template's text with its variables replaced, and the way back from its lines to the template's. */
public final class Expansion {
    /** One mistake in a shell script tends to repeat. */
    private static final int MAX_PROBLEMS = 1000;

    private final StringBuilder text = new StringBuilder();
    private final List<SyntaxProblem> problems = new ArrayList<>();
    private final Map<String, String> values;

    /** From each line where the two start to differ by another amount, how far the template's line is behind. */
    private final NavigableMap<Integer, Integer> drift = new TreeMap<>(Map.of(0, 0));

    private int line = 1;
    private int templateLine = 1;

    private Expansion(Map<String, String> values) {
        this.values = values;
    }

    /**
     * Substitutes the values. A variable that is malformed, or required and unset, becomes a problem.
     *
     * @throws MalformedYamlException if the result is past the limit on size
     */
    public static Expansion of(String template, Map<String, String> values) {
        Expansion expansion = new Expansion(values);
        expansion.expand(template);
        return expansion;
    }

    /** Returns each variable, and whether it is required. As in clusterctl, its first occurrence decides. */
    public static Map<String, Boolean> variablesOf(String template) {
        Map<String, Boolean> required = new HashMap<>();
        for (TemplateParser parser = new TemplateParser(template); parser.hasNext(); ) {
            if (parser.next() instanceof Part.Variable variable) {
                required.putIfAbsent(variable.name(), !variable.hasArgumentText());
            }
        }
        return required;
    }

    public String text() {
        return text.toString();
    }

    /** Returns the problems in order, with lines of the expanded text. */
    public List<SyntaxProblem> problems() {
        return List.copyOf(problems);
    }

    /** Returns a function from a line of the expanded text to the line of the template that made it. */
    public IntUnaryOperator templateLines() {
        NavigableMap<Integer, Integer> offsets = drift;
        return expanded ->
                expanded - requireNonNull(offsets.floorEntry(expanded)).getValue();
    }

    private void expand(String template) {
        Map<String, Boolean> required = variablesOf(template);
        for (TemplateParser parser = new TemplateParser(template); parser.hasNext(); ) {
            int start = parser.position();
            Part part = parser.next();
            String source = template.substring(start, parser.position());
            if (part instanceof Part.Mistake mistake) {
                report(SyntaxProblem.Kind.BAD_VARIABLE, mistake.message());
                append(source, source);
            } else if (part instanceof Part.Variable variable
                    && !variable.hasArgumentText()
                    && required.getOrDefault(variable.name(), false)
                    && !values.containsKey(variable.name())) {
                report(SyntaxProblem.Kind.UNSET_VARIABLE, Placeholders.unset(variable.name()));
                append(variable.name(), source);
            } else {
                append(evaluate(part), source);
            }
        }
    }

    private String evaluate(Part part) {
        if (!(part instanceof Part.Variable variable)) {
            return ((Part.Text) part).text();
        }
        List<String> arguments = new ArrayList<>();
        for (List<Part> argument : variable.arguments()) {
            StringBuilder joined = new StringBuilder();
            argument.forEach(inner -> checkSize(joined.append(evaluate(inner))));
            arguments.add(joined.toString());
        }
        return Operators.apply(variable.operator(), values.getOrDefault(variable.name(), ""), arguments);
    }

    private void append(String value, String source) {
        String plain = Encodings.normalize(value);
        checkSize(text.append(plain));
        int sourceEnd = templateLine + lineEnds(source);
        for (int i = lineEnds(plain); i > 0; i--) {
            line++;
            templateLine = Math.min(templateLine + 1, sourceEnd);
            noteDrift();
        }
        templateLine = sourceEnd;
        noteDrift();
    }

    private void noteDrift() {
        if (requireNonNull(drift.lastEntry()).getValue() != line - templateLine) {
            drift.put(line, line - templateLine);
        }
    }

    private void checkSize(StringBuilder grown) {
        if (grown.length() > Limits.MAX_BYTES) {
            throw Limits.tooLong(templateLine);
        }
    }

    private void report(SyntaxProblem.Kind kind, String message) {
        if (problems.size() < MAX_PROBLEMS) {
            problems.add(new SyntaxProblem(kind, line, message));
        }
    }

    private static int lineEnds(String text) {
        int count = 0;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            count++;
        }
        return count;
    }
}
