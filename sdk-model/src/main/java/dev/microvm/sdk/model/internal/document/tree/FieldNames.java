package dev.microvm.sdk.model.internal.document.tree;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes JSON keys. Documents repeat a few hundred keys, so their escaped bytes are cached in a fixed-size table. */
final class FieldNames {
    private static final int LONGEST_KEPT = 100;

    /**
     * The cache. Races are harmless: an entry is safe to publish without synchronisation, and a lost one is recreated.
     */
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
