package dev.microvm.sdk.model.internal.tree;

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
    @ValueSource(ints = {3, 12, 13, 40})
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
