package dev.microvm.sdk.model.internal.document.template;

import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code NAME=value} lines of a file, in the forms that shells and dotenv tools agree on. */
public record EnvFile(Map<String, String> values, List<SyntaxProblem> problems) {
    private static final int MAX_PROBLEMS = 20;
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?:export\\s++)?([\\p{L}\\p{Nd}_]++)\\s*+=(.*)", Pattern.DOTALL);
    private static final Pattern COMMENT = Pattern.compile("\\s#");

    public static EnvFile parse(String text) {
        Map<String, String> values = new LinkedHashMap<>();
        List<SyntaxProblem> problems = new ArrayList<>();
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext() && problems.size() < MAX_PROBLEMS; number++) {
            String line = lines.next().replace('\u00A0', ' ').strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher assignment = ASSIGNMENT.matcher(line);
            String value = assignment.matches() ? unquote(assignment.group(2)) : null;
            if (value != null) {
                values.put(assignment.group(1), value);
                if (values.size() > Expansion.MAX_VARIABLES) {
                    problems.add(Expansion.tooManyVariables(number).problem());
                    break;
                }
            } else if (assignment.matches()) {
                problems.add(new SyntaxProblem(
                        SyntaxProblem.Kind.MALFORMED,
                        number,
                        "the value of " + assignment.group(1)
                                + " must be in plain quotes that close at the end of its line, or in none"));
                // The next lines may continue this value, and error messages must not quote them as names.
                break;
            } else {
                problems.add(new SyntaxProblem(
                        SyntaxProblem.Kind.MALFORMED,
                        number,
                        "expected NAME=value; start a title or a comment with '#'"));
            }
        }
        return new EnvFile(Collections.unmodifiableMap(values), List.copyOf(problems));
    }

    /** Returns the value without its quotes or its comment, or null if the quotes are wrong. */
    private static @Nullable String unquote(String raw) {
        String value = raw.strip();
        if (value.startsWith("\u201C") || value.startsWith("\u2018")) {
            return null;
        }
        if (!value.startsWith("\"") && !value.startsWith("'")) {
            Matcher comment = COMMENT.matcher(raw);
            return comment.find() ? raw.substring(0, comment.start()).strip() : value;
        }
        char quote = value.charAt(0);
        StringBuilder inside = new StringBuilder();
        for (int i = 1; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == quote) {
                String rest = value.substring(i + 1).strip();
                return rest.isEmpty() || rest.startsWith("#") ? inside.toString() : null;
            }
            boolean escape =
                    quote == '"' && c == '\\' && i + 1 < value.length() && "\"\\$`".indexOf(value.charAt(i + 1)) >= 0;
            inside.append(escape ? value.charAt(++i) : c);
        }
        return null;
    }

    /** Shows no value, since one may be a token. */
    @Override
    public String toString() {
        return "EnvFile" + values.keySet();
    }
}
