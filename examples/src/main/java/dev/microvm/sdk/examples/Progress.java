package dev.microvm.sdk.examples;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import java.io.PrintWriter;
import java.util.function.Consumer;

/** Prints a cluster's progress, and repeats no line when one wait follows another. */
final class Progress implements Consumer<ClusterStatus> {
    private final PrintWriter out;
    private String last = "";

    Progress(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void accept(ClusterStatus status) {
        if (!status.toString().equals(last)) {
            last = status.toString();
            out.println(last);
        }
    }
}
