package dev.microvm.sdk.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ValuesTest {
    @Test
    void diagnosisTreeIncludesItsCauses() {
        Diagnosis diagnosis = Diagnosis.builder()
                .addCause(Cause.builder()
                        .code(CauseCode.NO_CNI)
                        .stuck(true)
                        .summary("No Node is Ready.")
                        .addEvidence("Machine a")
                        .nextStep("Install a CNI.")
                        .build())
                .addNotChecked("Pods")
                .build();

        assertThat(diagnosis.toTree()).isEqualTo(Yaml.readTree("""
                stuck: true
                causes:
                - {code: NoCni, stuck: true, summary: No Node is Ready., evidence: [Machine a], nextStep: Install a CNI.}
                notChecked: [Pods]
                """));
    }

    @Test
    void aPatchShowsItsContentOnlyAsJson() {
        Patch patch = Patch.merge(Map.of("token", "hush"));

        assertThat(patch.toJson()).isEqualTo("{\"token\":\"hush\"}");
        assertThat(patch.toString()).doesNotContain("hush");
    }
}
