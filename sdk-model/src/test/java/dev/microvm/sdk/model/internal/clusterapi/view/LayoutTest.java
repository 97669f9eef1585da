package dev.microvm.sdk.model.internal.clusterapi.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1beta2 v1beta1 | v1beta2 v1beta1 | V1BETA2
            v1beta2 v1beta1 | v1beta1         | V1BETA1
            v1beta2         | v1beta1         | V1BETA2
            v1beta1         | v1beta2 v1beta1 | V1BETA1
            v1alpha4        | v1beta1         |
            """)
    void theNewerVersionIsChosenOnlyIfEveryGroupHasItOrThereIsNoOther(String core, String kubeadm, Layout expected) {
        assertThat(Layout.served(
                        group -> List.of((group.equals(Kind.CLUSTER.group()) ? core : kubeadm).split(" ", -1))))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
