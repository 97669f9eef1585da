package dev.microvm.sdk.model.internal.document.template;

import dev.microvm.sdk.model.internal.document.yaml.Encodings;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Substitutes a template's variables, and maps the lines of the result back to the template's. */
public final class Expansion {
    static final int MAX_VARIABLES = 10_000;

    /**
     * Limits the work to about a second. A size limit is not enough, because an operator can read a large value many
     * times without adding any text.
     */
    private static final long MAX_STEPS = 1L << 28;

    private final StringBuilder text = new StringBuilder();
    private final List<SyntaxProblem> problems = new ArrayList<>();
    private final LineMap lines = new LineMap();
    private final Map<String, String> values;
    private long steps;

    /**
     * A template after substitution.
     *
     * @param problems in order, with lines of the expanded text
     * @param templateLines maps a line of the expanded text to the line of the template that made it
     */
    public record Result(String text, List<SyntaxProblem> problems, IntUnaryOperator templateLines) {}

    private Expansion(Map<String, String> values) {
        this.values = values;
    }

    /**
     * Substitutes the values. A variable that is malformed, or required and unset, becomes a problem.
     *
     * @throws MalformedYamlException if the template or the result is past a limit
     */
    public static Result of(String template, Map<String, String> values) {
        return new Expansion(values).expand(template);
    }

    /**
     * Returns each variable, and whether it is required. As in clusterctl, its first occurrence decides. It stops just
     * past the limit on their number.
     */
    public static Map<String, Boolean> variablesOf(String template) {
        Map<String, Boolean> required = new HashMap<>();
        TemplateParser parser = new TemplateParser(template);
        while (parser.hasNext() && required.size() <= MAX_VARIABLES) {
            if (parser.next() instanceof Part.Variable variable) {
                required.putIfAbsent(variable.name(), !variable.hasArgumentText());
            }
        }
        return required;
    }

    private Result expand(String template) {
        Map<String, Boolean> required = variablesOf(template);
        if (required.size() > MAX_VARIABLES) {
            throw tooManyVariables(1);
        }
        UnsetMessages unset = new UnsetMessages(template);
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
                report(SyntaxProblem.Kind.UNSET_VARIABLE, unset.of(variable.name(), start));
                append(variable.name(), source);
            } else {
                append(evaluate(part), source);
            }
        }
        return new Result(text.toString(), List.copyOf(problems), lines.finish());
    }

    static MalformedYamlException tooManyVariables(int line) {
        return Limits.exceeded(line, "more than " + MAX_VARIABLES + " variables");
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
        String value = values.getOrDefault(variable.name(), "");
        spend(Operators.cost(variable.operator(), value, arguments));
        String result = Operators.apply(variable.operator(), value, arguments);
        spend(result.length());
        return result;
    }

    private void spend(long more) {
        steps += more;
        if (steps > MAX_STEPS) {
            throw Limits.exceeded(lines.templateLine(), "too many operators on long values");
        }
    }

    private void append(String value, String source) {
        String plain = Encodings.normalize(value);
        checkSize(text.append(plain));
        lines.advance(source, plain);
    }

    private void checkSize(StringBuilder grown) {
        if (grown.length() > Limits.MAX_BYTES) {
            throw Limits.tooLong(lines.templateLine());
        }
    }

    private void report(SyntaxProblem.Kind kind, String message) {
        if (problems.size() < Limits.MAX_PROBLEMS) {
            problems.add(new SyntaxProblem(kind, lines.line(), Summaries.shorten(message)));
        }
    }
}
