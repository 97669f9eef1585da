package dev.microvm.sdk.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.flintlock.GuestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link CarelessProgram} in a JVM of its own, with every SLF4J logger at its lowest level. */
class WholeProgramTest {
    private static boolean ended;
    private static String log;

    @BeforeAll
    static void run(@TempDir Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
                CarelessProgram.class.getName());
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process program =
                java.redirectErrorStream(true).redirectOutput(output.toFile()).start();
        try {
            // Idle pool threads go after a minute, so a longer wait would miss those that are no daemons.
            Eventually.eventually(() -> assertThat(output).content().contains(CarelessProgram.DONE));
            ended = program.waitFor(30, SECONDS) && program.exitValue() == 0;
        } finally {
            program.destroyForcibly().waitFor();
        }
        log = Files.readString(output);
    }

    @Test
    void nothingThatIsLeftOpenKeepsTheJvmAlive() {
        assertThat(ended).isTrue();
    }

    @Test
    void callsAndFailuresAreLoggedWithoutTheirSecrets() {
        assertThat(log)
                .contains(
                        "DEBUG dev.microvm.sdk.client",
                        "WARN dev.microvm.sdk.client",
                        "DEBUG dev.microvm.sdk.flintlock");
        assertThat(linesWithTheSecret())
                .filteredOn(line -> !line.contains("DEBUG io.grpc.netty."))
                .isEmpty();
    }

    @Test
    void theClientWarnsThatGrpcItselfLogsTheTokenAtDebug() {
        assertThat(linesWithTheSecret()).anyMatch(line -> line.contains("DEBUG io.grpc.netty."));
        assertThat(log).contains("Set the logger io.grpc.netty to info");
    }

    private static Stream<String> linesWithTheSecret() {
        String encoded = GuestData.encode(CarelessProgram.SECRET).substring(0, 16);
        return log.lines().filter(line -> line.contains(CarelessProgram.SECRET) || line.contains(encoded));
    }
}
