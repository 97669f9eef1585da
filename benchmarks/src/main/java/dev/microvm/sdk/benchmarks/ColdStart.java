package dev.microvm.sdk.benchmarks;

import java.io.IOException;
import java.security.GeneralSecurityException;

/** Starts the named server, creates one machine and prints a line. */
final class ColdStart {
    private ColdStart() {}

    public static void main(String[] args) throws GeneralSecurityException, IOException {
        try (PlainHttp server = Server.valueOf(args[0]).start()) {
            server.create(0);
            System.out.println("created");
        }
    }
}
