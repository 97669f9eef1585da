package dev.microvm.sdk.model.internal.support.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    @ParameterizedTest
    @CsvSource({"1, 100", "2, 200", "6, 3200", "7, 5000", "2147483647, 5000"})
    void pausesAreSpreadOverTheUpperHalfOfARangeThatDoublesUpToTheBound(int attempt, long ceilingMillis) {
        Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
        Duration ceiling = Duration.ofMillis(ceilingMillis);

        List<Duration> pauses =
                Stream.generate(() -> backoff.after(attempt)).limit(200).toList();

        Duration middle = ceiling.multipliedBy(3).dividedBy(4);
        assertThat(pauses)
                .allSatisfy(pause -> assertThat(pause).isBetween(ceiling.dividedBy(2), ceiling))
                .anyMatch(pause -> pause.compareTo(middle) < 0)
                .anyMatch(pause -> pause.compareTo(middle) > 0);
    }
}
