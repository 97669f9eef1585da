package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ServeTest {
    @Test
    void aBareServerTakesNoVersionOfClusterApi() {
        Outcome outcome = Outcome.of("serve", "--kubeconfig-out", "unused", "--bare", "--cluster-api", "v1beta2");

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("--bare serves no Cluster API");
    }
}
