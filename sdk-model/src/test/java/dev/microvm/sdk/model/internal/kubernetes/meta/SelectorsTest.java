package dev.microvm.sdk.model.internal.kubernetes.meta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
    private static final Map<String, String> LABELS = Map.of("tier", "gold", "rank", "3", "blank", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tier=gold                 | true
            tier != gold              | false
            other!=x                  | true
            tier in (iron, gold),rank | true
            tier notin (gold)         | false
            blank in ()               | true
            blank=                    | true
            !tier                     | false
            rank>2,rank<4             | true
            tier>2                    | false
            """)
    void labelSelectorsMatch(String selector, boolean matches) {
        assertThat(LabelSelector.parse(selector).matches(LABELS)).isEqualTo(matches);
    }

    @Test
    void labelSelectorsAreReadFromObjects() {
        Tree absent = Tree.of("key", "spare", "operator", "DoesNotExist");
        LabelSelector selector = LabelSelector.fromTree(
                Tree.of("matchLabels", Map.of("tier", "gold"), "matchExpressions", List.of(absent)));

        assertThat(selector).isEqualTo(LabelSelector.parse("tier=gold,!spare"));
    }

    @Property(seed = "1", tries = 500)
    void anyTextIsParsedOrRefusedWithAReason(@ForAll("selectorLike") String text) {
        Throwable failure = catchThrowable(() -> LabelSelector.parse(text));
        if (failure != null) {
            assertThat(failure).isExactlyInstanceOf(IllegalArgumentException.class);
        }
    }

    @Provide
    Arbitrary<String> selectorLike() {
        return Arbitraries.of("a", "1", " in ", " notin ", "(", ")", ",", "=", "!", "<", "\\", "/", " ")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
