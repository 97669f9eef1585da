package dev.microvm.sdk.model.internal.document.yaml;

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
        MALFORMED("malformed", "The text is YAML or JSON in a Unicode encoding."),
        DUPLICATE_KEY("duplicate-key", "No object has a key twice."),
        LIMIT("too-large", "A file is within the limits on size, depth and aliases."),
        NOT_A_RESOURCE("not-a-resource", "A document is an object with an `apiVersion` and a `kind`."),
        BAD_VARIABLE("bad-variable", "Each `${` in a template opens a well-formed variable."),
        UNSET_VARIABLE("unset-variable", "Each variable has a value or a default.");

        private final String ruleId;
        private final String summary;

        Kind(String ruleId, String summary) {
            this.ruleId = ruleId;
            this.summary = summary;
        }

        public String summary() {
            return summary;
        }

        public String ruleId() {
            return ruleId;
        }
    }
}
