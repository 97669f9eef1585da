package dev.microvm.sdk.model.manifest;

import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;

/** A reason why a document could not be read. Its message never quotes a value, which may be a secret. */
public final class SyntaxError {
    private final SyntaxProblem problem;
    private final int line;

    SyntaxError(SyntaxProblem problem, int line) {
        this.problem = problem;
        this.line = line;
    }

    /** Returns the line number in the file, starting at 1. */
    public int line() {
        return line;
    }

    /** Returns a path such as {@code spec.vcpu}, or an empty string if no one field is at fault. */
    public String field() {
        return problem.field();
    }

    /** Returns the id of the validator's rule that reports this, such as {@code duplicate-key}. */
    public String rule() {
        return problem.kind().ruleId();
    }

    /** Returns what is wrong and what to do. */
    public String message() {
        return problem.message();
    }

    @Override
    public String toString() {
        return "line " + line + ": " + message();
    }
}
