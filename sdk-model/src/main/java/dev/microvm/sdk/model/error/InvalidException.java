package dev.microvm.sdk.model.error;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says that an object, a spec or a file was rejected because of its content. Sending it again cannot succeed. */
public class InvalidException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** What is wrong, field by field. */
    private final Violation[] violations;

    /** Creates an exception with no cause. */
    public InvalidException(String message, List<Violation> violations) {
        this(message, violations, null);
    }

    /** Creates an exception that keeps its cause. */
    public InvalidException(String message, List<Violation> violations, @Nullable Throwable cause) {
        super(Reason.INVALID, message, cause);
        this.violations = List.copyOf(violations).toArray(Violation[]::new);
    }

    /** Returns what is wrong, field by field. The list is empty if the refusal named no field. */
    public final List<Violation> violations() {
        return List.of(violations);
    }
}
