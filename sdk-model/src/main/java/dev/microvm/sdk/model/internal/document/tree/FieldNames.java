package dev.microvm.sdk.model.internal.document.tree;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes keys. Documents repeat a few hundred, so their escaped bytes are kept, in a table that cannot grow. */
final class FieldNames {
    private static final int LONGEST_KEPT = 100;

    /** Threads may race here: an entry is safe to publish that way, and a lost one is made again. */
    private static final @Nullable SerializedString[] KEPT = new SerializedString[4096];

    private FieldNames() {}

    static void write(JsonGenerator out, String key) throws IOException {
        int slot = key.hashCode() & (KEPT.length - 1);
        SerializedString kept = KEPT[slot];
        if (kept != null && kept.getValue().equals(key)) {
            out.writeFieldName(kept);
            return;
        }
        out.writeFieldName(key);
        // Jackson escapes other text differently in the two forms.
        if (key.length() <= LONGEST_KEPT && key.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            KEPT[slot] = new SerializedString(key);
        }
    }
}
