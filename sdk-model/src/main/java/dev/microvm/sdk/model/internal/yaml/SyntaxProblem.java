package dev.microvm.sdk.model.internal.yaml;

/**
 * A reason why text could not be read. The message never quotes a value, which may be a secret.
 *
 * @param line counted from 1
 * @param field the path of the field, or empty
 */
public record SyntaxProblem(Kind kind, int line, String field, String message) {
    public SyntaxProblem(Kind kind, int line, String message) {
        this(kind, line, "", message);
    }

    /** The kinds of problem, each with the id of the validator's rule that reports it. */
    public enum Kind {
        MALFORMED("malformed"),
        DUPLICATE_KEY("duplicate-key"),
        LIMIT("too-large"),
        NOT_A_RESOURCE("not-a-resource"),
        BAD_VARIABLE("bad-variable"),
        UNSET_VARIABLE("unset-variable");

        private final String ruleId;

        Kind(String ruleId) {
            this.ruleId = ruleId;
        }

        public String ruleId() {
            return ruleId;
        }
    }
}
