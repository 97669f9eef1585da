package dev.microvm.sdk.model.internal.document.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeTest {
    @Test
    void copiesDeeplyAndWidensNumbers() {
        List<Object> ports = new ArrayList<>(List.of(80));
        Tree tree = Tree.of("spec", Map.of("ports", ports));
        ports.add(443);

        assertThat(tree.list("spec", "ports")).containsExactly(80L);
        assertThatThrownBy(() -> tree.list("spec", "ports").add(1L)).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void refusesWhatJsonCannotHold() {
        assertThatThrownBy(() -> Tree.of("at", Instant.EPOCH)).hasMessageContaining("java.time.Instant");
        assertThatThrownBy(() -> Tree.of("n", Double.NaN)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 24, 25, 26, 70})
    void behavesAsAnOrderedMapAtEverySize(int size) {
        Map<String, Object> expected = new LinkedHashMap<>();
        Tree tree = Tree.EMPTY;
        for (long i = size; i > 0; i--) {
            expected.put("k" + i, i);
            tree = tree.with("k" + i, i);
        }
        expected.put("k2", null);
        expected.remove("k1");
        tree = tree.with("k2", null).without("k1");

        assertThat(tree).containsExactlyEntriesOf(expected).isEqualTo(expected).hasSameHashCodeAs(expected);
        assertThat(tree).isEqualTo(Tree.from(new TreeMap<>(expected)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 4, 24, 25, 40})
    void buildersDoNotChangeTheTreesThatTheyMadeOrBeganFrom(int size) {
        Tree.Builder builder = Tree.builder();
        Map<String, Object> expected = new LinkedHashMap<>();
        for (long i = 0; i < size; i++) {
            builder.put("k" + i, i);
            expected.put("k" + i, i);
        }
        Tree first = builder.build();

        Tree second = builder.put("second", 2).put("k0", "changed").build();
        Tree third = first.toBuilder().put("third", 3).put("k0", "again").build();

        assertThat(first).isEqualTo(expected).doesNotContainKeys("second", "third");
        assertThat(second)
                .containsEntry("second", 2L)
                .containsEntry("k0", "changed")
                .doesNotContainKey("third");
        assertThat(third)
                .containsEntry("third", 3L)
                .containsEntry("k0", "again")
                .doesNotContainKey("second");
    }

    @Test
    void keysWithTheSameHashStayDistinct() {
        Tree tree = Tree.of("Aa", 1, "BB", 2);

        assertThat(tree.without("Aa")).containsOnlyKeys("BB").doesNotContainKey("Aa");
        assertThat(Tree.of("Aa", 1)).isNotEqualTo(Tree.of("BB", 1));
        assertThat(Json.toText(List.of(tree, tree))).isEqualTo("[{\"Aa\":1,\"BB\":2},{\"Aa\":1,\"BB\":2}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "", "k:{\"a\":\"\\\"}", "tab\t", "gr\u00fc\u00df", "\ud83d\ude00", "half\ud83d"})
    void aKeyIsWrittenTheSameEveryTime(String key) {
        Tree tree = Tree.of(key, true);
        String first = Json.toText(tree);

        assertThat(List.of(Json.toText(tree), Json.toText(tree))).containsOnly(first);
    }

    @Test
    void editsAtAPathLeaveTheOriginalAlone() {
        Tree original = Tree.of("a", Tree.of("b", 1));

        assertThat(original.withAt("x", "a", "c", "d").without("a", "b"))
                .isEqualTo(Json.readTree("{\"a\":{\"c\":{\"d\":\"x\"}}}"));
        assertThat(original.without("a", "missing", "deeper")).isSameAs(original);
        assertThat(original.integer("a", "b")).hasValue(1);
    }

    @Test
    void mergePatchBetweenTwoTreesTurnsOneIntoTheOther() {
        Tree before = Tree.of("keep", 1, "drop", 2, "deep", Tree.of("a", 1, "b", List.of(1)));
        Tree after = Tree.of("keep", 1, "deep", Tree.of("a", 1, "b", List.of(2)), "new", true);

        Tree patch = MergePatch.between(before, after);

        assertThat(Json.toText(patch)).isEqualTo("{\"drop\":null,\"deep\":{\"b\":[2]},\"new\":true}");
        assertThat(MergePatch.apply(before, patch)).isEqualTo(after);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "{\"token\": hunter2}", "{} {}", "[]", "{\"a\":1e999}"})
    void badJsonIsRefusedWithoutQuotingIt(String text) {
        assertThatThrownBy(() -> Json.readTree(text))
                .isInstanceOf(MalformedJsonException.class)
                .hasMessageNotContaining("hunter2");
    }
}
