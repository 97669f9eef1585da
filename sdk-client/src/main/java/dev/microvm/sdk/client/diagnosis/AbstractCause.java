package dev.microvm.sdk.client.diagnosis;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** One thing that holds a cluster up. Branch on the code: the texts are for people, and may change. */
@Value.Immutable
@ValueStyle
abstract class AbstractCause {
    private static final int EVIDENCE_SHOWN = 5;

    /** Returns what sort of thing it is. */
    public abstract CauseCode code();

    /** Tells whether someone has to act. If not, this is a wait that is still within its usual time. */
    public abstract boolean stuck();

    /** Returns what is the matter, in one sentence. */
    public abstract String summary();

    /** Returns what was seen, each item naming its object. It holds no value of any Secret. */
    public abstract List<String> evidence();

    /** Returns what to do about it, or what to do if a wait goes on. */
    public abstract String nextStep();

    /** Returns everything here as a document, with keys such as {@code stuck}, for any JSON library. */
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

    /** Returns the summary, the first of the evidence and the next step, each on a line of its own. */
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
