package dev.microvm.sdk.model.internal.kubernetes.codec;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The codec of each type that a schema can name. */
public final class Codecs {
    public static final Codec<String> STRING = new Plain<>(String.class);
    public static final Codec<Boolean> BOOLEAN = new Plain<>(Boolean.class);
    public static final Codec<Long> INT64 = new Plain<>(Long.class);
    public static final Codec<Integer> INT32 = new Int32();
    public static final Codec<Instant> TIME = new TimeCodec();

    private Codecs() {}

    public static <T> Codec<T> object(Function<Tree, T> read, Function<T, Object> write) {
        return new Mapped<>(raw -> raw instanceof Tree tree ? read.apply(tree) : null, write);
    }

    public static <T> Codec<T> text(Function<String, T> read, Function<T, Object> write) {
        return new Mapped<>(raw -> raw instanceof String text ? read.apply(text) : null, write);
    }

    public static <T> Codec<T> numberOrText(
            LongFunction<T> readNumber, Function<String, T> readText, Function<T, Object> write) {
        return new Mapped<>(
                raw -> {
                    if (raw instanceof Long number) {
                        return readNumber.apply(number);
                    }
                    return raw instanceof String text ? readText.apply(text) : null;
                },
                write);
    }

    public static <T> Codec<List<T>> list(Codec<T> item) {
        return new ListCodec<>(item);
    }

    public static <T> Codec<Map<String, T>> map(Codec<T> value) {
        return new MapCodec<>(value);
    }

    private record Plain<T>(Class<T> type) implements Codec<T> {
        @Override
        public @Nullable T decode(@Nullable Object raw) {
            return type.isInstance(raw) ? type.cast(raw) : null;
        }

        @Override
        public Object encode(T value) {
            return value;
        }
    }

    private static final class Int32 implements Codec<Integer> {
        @Override
        public @Nullable Integer decode(@Nullable Object raw) {
            return raw instanceof Long number && number == number.intValue() ? number.intValue() : null;
        }

        @Override
        public Object encode(Integer value) {
            return value.longValue();
        }
    }

    private interface Decoder<T> {
        @Nullable
        T decode(@Nullable Object raw);
    }

    private record Mapped<T>(Decoder<T> read, Function<T, Object> write) implements Codec<T> {
        @Override
        public @Nullable T decode(@Nullable Object raw) {
            return read.decode(raw);
        }

        @Override
        public Object encode(T value) {
            return write.apply(value);
        }
    }
}
