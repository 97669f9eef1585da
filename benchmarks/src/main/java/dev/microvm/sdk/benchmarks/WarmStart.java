package dev.microvm.sdk.benchmarks;

import java.io.IOException;
import java.security.GeneralSecurityException;
import org.openjdk.jmh.annotations.Benchmark;

/** What each test pays for a server of its own. */
public class WarmStart {
    @Benchmark
    public void ours() throws GeneralSecurityException, IOException {
        use(Server.FAKE);
    }

    @Benchmark
    public void fabric8() throws GeneralSecurityException, IOException {
        use(Server.FABRIC8);
    }

    private static void use(Server kind) throws GeneralSecurityException, IOException {
        try (PlainHttp server = kind.start()) {
            server.create(0);
        }
    }
}
