package dev.microvm.sdk.model.internal.document.yaml;

import java.util.Locale;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Replaces a parser's complaint with the mistake that most likely caused it. */
final class Hints {
    static final String NO_BREAK_SPACES =
            "this line is indented with no-break spaces, as text copied from a web page often is; use plain spaces";

    private static final Pattern TEMPLATE_ACTION = Pattern.compile("(^|[:\\-\\[,] )\\s*+\\{\\{");
    private static final Pattern VARIABLE_IN_BRACKETS = Pattern.compile("^[^\\[{\"']*+[\\[{][^\"'$]*+\\$\\{");
    private static final Pattern ENTRY = Pattern.compile("^\\s*+([-?{\\[&!]|.*:(\\s|$))");

    private Hints() {}

    static MalformedYamlException translate(MarkedYAMLException e, Piece piece) {
        String problem = String.valueOf(e.getProblem());
        String context = String.valueOf(e.getContext());
        int line = lineOf(e.getProblemMark(), piece);
        int contextLine = e.getContextMark() == null ? line : lineOf(e.getContextMark(), piece);
        if (isTemplate(piece.line(contextLine)) || problem.contains("could not find expected ':'")) {
            return new MalformedYamlException(
                    contextLine, "expected 'key: value'; the colon, the space after it or the indentation is missing");
        }
        if (context.contains("quoted scalar") && problem.contains("unexpected")) {
            return new MalformedYamlException(contextLine, "the quote that opens on this line is never closed");
        }
        if (problem.contains("escape")) {
            return new MalformedYamlException(
                    line, "a backslash in double quotes starts an escape; double it, or use single quotes");
        }
        if (problem.contains("not allowed here")) {
            return new MalformedYamlException(
                    line, "the indentation does not match the line above, or a value with ': ' in it needs quotes");
        }
        if (context.contains("while parsing a block") || problem.contains("<document start>")) {
            return new MalformedYamlException(
                    line, "the indentation does not match the lines above, or there is text after a closing quote");
        }
        if (context.contains("while parsing a flow")) {
            return new MalformedYamlException(
                    contextLine, "the bracket that opens on this line is never closed, or a comma is missing");
        }
        return new MalformedYamlException(
                line,
                "this is not YAML at column " + (e.getProblemMark().getColumn() + 1)
                        + "; put a value that starts with a symbol in quotes");
    }

    static MalformedYamlException forbiddenCharacter(int codePoint, Piece piece) {
        String before = piece.text().substring(0, Math.max(0, piece.text().indexOf(codePoint)));
        return new MalformedYamlException(
                piece.firstLine() + (int) before.chars().filter(c -> c == '\n').count(),
                String.format(Locale.ROOT, "YAML does not allow the control character U+%04X; remove it", codePoint));
    }

    /** Looks at the text around a problem for a cause that the parser cannot know. */
    static SyntaxProblem explain(SyntaxProblem problem, Piece piece) {
        if (problem.kind() != SyntaxProblem.Kind.MALFORMED) {
            return problem;
        }
        int start = piece.firstContentLine();
        for (int line : new int[] {problem.line(), problem.line() - 1}) {
            if (isTemplate(piece.line(line))) {
                return malformed(
                        line,
                        "this is an unrendered Go template ({{ ... }}); render it first, or quote the value if the"
                                + " braces are meant as text");
            }
        }
        String text = piece.line(problem.line());
        String indentation =
                text.substring(0, text.length() - text.stripLeading().length());
        if (indentation.contains("\t") && !piece.line(start).stripLeading().startsWith("{")) {
            return malformed(problem.line(), "this line is indented with a tab; YAML needs spaces");
        }
        if (text.stripLeading().startsWith("\u00A0")) {
            return malformed(problem.line(), NO_BREAK_SPACES);
        }
        if (VARIABLE_IN_BRACKETS.matcher(text).find()) {
            return new SyntaxProblem(
                    SyntaxProblem.Kind.UNSET_VARIABLE,
                    problem.line(),
                    "this line has a ${VARIABLE} that was not substituted; render the file as a template");
        }
        for (int line = Math.max(start, problem.line() - 1); line <= problem.line(); line++) {
            if (piece.line(line).contains(":\u00A0")) {
                return malformed(line, "a no-break space follows the colon; use a plain space");
            }
        }
        if (text.stripLeading().startsWith("//") || piece.line(start).startsWith("//")) {
            return malformed(
                    text.stripLeading().startsWith("//") ? problem.line() : start,
                    "neither JSON nor YAML has // comments; remove this line");
        }
        if (text.startsWith("```")) {
            return malformed(problem.line(), "this line is a Markdown code fence; remove it");
        }
        if (start < problem.line() && !ENTRY.matcher(piece.line(start)).find()) {
            return malformed(start, "this looks like a title line above the document; remove it, or start it with '#'");
        }
        return problem;
    }

    private static boolean isTemplate(String line) {
        return TEMPLATE_ACTION.matcher(line).find() && !line.stripLeading().startsWith("#");
    }

    private static int lineOf(Mark mark, Piece piece) {
        return Math.min(piece.firstLine() + mark.getLine(), piece.lastLine());
    }

    private static SyntaxProblem malformed(int line, String message) {
        return new SyntaxProblem(SyntaxProblem.Kind.MALFORMED, line, message);
    }
}
