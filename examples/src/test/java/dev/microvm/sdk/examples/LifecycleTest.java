package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LifecycleTest {
    @Test
    void scalesUpgradesAndLeavesNothing() {
        Outcome run = Outcome.of("lifecycle");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .containsSubsequence(
                        "workers 5/5", "again: no changes", "workers 8/8", "later: update", "left on the hosts: 0");
        assertThat(run.linesWith("Machine/")).hasSize(11).allMatch(line -> line.matches(".* Running +yes +v1.34.1 .*"));
    }
}
