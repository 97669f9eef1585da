package dev.microvm.sdk.testing.internal.apiserver.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FieldSelectorTest {
    @Test
    void valuesAreUnescaped() {
        FieldSelector selector = FieldSelector.parse("a==x\\,y,b!=z");

        assertThat(selector.exactly("a")).contains("x,y");
        assertThat(selector.exactly("b")).isEmpty();
        assertThat(selector.matches(field -> "x,y")).isTrue();
        assertThat(selector.matches(field -> "z")).isFalse();
    }

    @Test
    void anyTextIsParsedOrRefusedWithAReason() {
        List<String> parts = List.of("a", "1", ",", "=", "!", "\\", "/", " ");
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            String text = random.ints(random.nextInt(9), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            Throwable failure = catchThrowable(() -> FieldSelector.parse(text));
            if (failure != null) {
                assertThat(failure).isExactlyInstanceOf(IllegalArgumentException.class);
            }
        }
    }
}
