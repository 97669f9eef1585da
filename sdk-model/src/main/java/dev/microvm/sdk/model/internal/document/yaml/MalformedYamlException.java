package dev.microvm.sdk.model.internal.document.yaml;

/** Says that some text is not the YAML that was expected. The message names the line and quotes no value. */
public final class MalformedYamlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient SyntaxProblem problem;

    MalformedYamlException(int line, String message) {
        this(new SyntaxProblem(SyntaxProblem.Kind.MALFORMED, line, message));
    }

    MalformedYamlException(SyntaxProblem problem) {
        super("line " + problem.line() + ": " + problem.message());
        this.problem = problem;
    }

    public SyntaxProblem problem() {
        return problem;
    }
}
