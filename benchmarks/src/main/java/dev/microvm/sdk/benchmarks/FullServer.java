package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;

/**
 * Fills the named server with a number of machines, and prints the mean time of the next thousand creates, each followed
 * by a get if a third argument asks for it. The JVM first warms up for 10 seconds on servers that it throws away, so that
 * a larger fill is no warmer than a smaller one.
 */
final class FullServer {
    private FullServer() {}

    public static void main(String[] args) throws GeneralSecurityException, IOException {
        Server kind = Server.valueOf(args[0]);
        int stored = FreshJvm.scaled(Integer.parseInt(args[1]));
        int timed = FreshJvm.scaled(1000);
        boolean withGet = args.length > 2;
        Deadline warm = Deadline.after(Duration.ofMillis(FreshJvm.scaled(10_000)));
        while (!warm.hasPassed()) {
            try (PlainHttp server = kind.start()) {
                work(server, 0, 2 * timed, withGet);
            }
        }
        try (PlainHttp server = kind.start()) {
            work(server, 0, stored, false);
            long start = System.nanoTime();
            work(server, stored, timed, withGet);
            System.out.println((System.nanoTime() - start) / timed);
        }
    }

    private static void work(PlainHttp server, int first, int count, boolean withGet) throws IOException {
        for (int number = first; number < first + count; number++) {
            server.create(number);
            if (withGet) {
                server.get(number);
            }
        }
    }
}
