package dev.microvm.sdk.client.internal.cluster;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import java.util.function.Consumer;

/** Passes a status on to a wait's listener if it prints as another line than the one before. */
public final class Progress implements Consumer<ClusterStatus> {
    private final Consumer<? super ClusterStatus> listener;
    private String lastLine = "";

    public Progress(Consumer<? super ClusterStatus> listener) {
        this.listener = listener;
    }

    @Override
    public void accept(ClusterStatus status) {
        String line = status.toString();
        if (!line.equals(lastLine)) {
            lastLine = line;
            listener.accept(status);
        }
    }
}
