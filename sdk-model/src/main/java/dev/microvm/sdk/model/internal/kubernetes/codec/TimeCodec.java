package dev.microvm.sdk.model.internal.kubernetes.codec;

import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The codec for RFC 3339 times. */
final class TimeCodec implements Codec<Instant> {
    @Override
    public @Nullable Instant decode(@Nullable Object raw) {
        return raw instanceof String text ? Timestamps.parse(text).orElse(null) : null;
    }

    @Override
    public Object encode(Instant value) {
        return value.toString();
    }

    @Override
    public boolean isExact(Instant decoded, Object raw) {
        return Timestamps.hasServerForm((String) raw) || encode(decoded).equals(raw);
    }
}
