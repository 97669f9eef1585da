package dev.microvm.sdk.model.internal.kubernetes.meta;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoDurationsTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0s",
        "-5s, -5s",
        "1.5s, 1.5s",
        "90s, 1m30s",
        "3600s, 1h0m0s",
        "1500us, 1.5ms",
        "1µs, 1µs",
        "1ns, 1ns",
        "1ms2m, 2m0.001s"
    })
    void writesWhatGoWrites(String given, String written) {
        assertThat(GoDurations.parse(given).map(GoDurations::format)).contains(written);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1h1      | time: missing unit in duration "1h1"
            900ss    | time: unknown unit "ss" in duration "900ss"
            s        | time: invalid duration "s"
            2562048h | time: invalid duration "2562048h"
            """)
    void saysWhyGoRefuses(String given, String message) {
        assertThat(GoDurations.parse(given)).isEmpty();
        assertThat(GoDurations.fault(given)).isEqualTo(message);
    }
}
