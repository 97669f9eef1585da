package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** The exit status and output of one run of a program. */
record Outcome(int status, String out, String err) {
    static Outcome of(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Outcome(status, out.toString(), err.toString());
    }

    /** Asserts that the program ended with this status and said why, with no stack trace. */
    void assertRefused(int wantedStatus, String message) {
        assertThat(status).isEqualTo(wantedStatus);
        assertThat(err).contains(message).doesNotContain("Exception");
    }

    List<String> linesWith(String text) {
        return out.lines().filter(line -> line.contains(text)).toList();
    }
}
