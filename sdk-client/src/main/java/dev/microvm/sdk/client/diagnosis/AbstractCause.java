package dev.microvm.sdk.client.diagnosis;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is blocking a cluster. Programs should branch on {@link #code()}, because the texts are for people and
 * may change.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractCause {
    private static final int EVIDENCE_SHOWN = 5;

    /** Returns the category of this cause. */
    public abstract CauseCode code();

    /** Tells whether someone has to intervene. If not, this is a wait that is still within its usual time. */
    public abstract boolean stuck();

    /** Returns the problem in one sentence. */
    public abstract String summary();

    /** Returns the observations behind this cause. Each names its object, and none contains a Secret's value. */
    public abstract List<String> evidence();

    /** Returns how to fix the problem, or what to do if the wait does not end. */
    public abstract String nextStep();

    /**
     * Returns this cause as nested maps and lists, which any JSON library can serialize. It has keys such as
     * {@code stuck}.
     */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("code", code().value())
                .put("stuck", stuck())
                .put("summary", summary())
                .put("evidence", evidence())
                .put("nextStep", nextStep())
                .build();
    }

    /** Returns the summary, the first few items of evidence and the next step, each on a line of its own. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(code() + (stuck() ? " (stuck): " : " (waiting): ") + summary());
        evidence().stream()
                .limit(EVIDENCE_SHOWN)
                .forEach(item -> text.append("\n  - ").append(item));
        if (evidence().size() > EVIDENCE_SHOWN) {
            text.append("\n  - and ").append(evidence().size() - EVIDENCE_SHOWN).append(" more");
        }
        return text.append("\n  Next: ").append(nextStep()).toString();
    }
}
