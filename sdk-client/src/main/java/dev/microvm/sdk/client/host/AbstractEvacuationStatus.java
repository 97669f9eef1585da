package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** The progress of draining or abandoning a host. Clusters and machines are named as {@code namespace/name}. */
@Value.Immutable
@ValueStyle
abstract class AbstractEvacuationStatus {

    /** Returns the host's endpoint. */
    public abstract String host();

    /** Returns the machines that are still on the host. */
    public abstract List<String> machines();

    /** Returns, for each unfinished cluster, what it is waiting for. */
    public abstract Map<String, String> waiting();

    /** Returns, for each cluster that cannot proceed, the reason and the remedy. */
    public abstract Map<String, String> refused();

    /** Returns the microVMs that an abandonment leaves on the host. */
    public abstract List<AbandonedMicrovm> abandonedMicrovms();

    /** Tells whether every cluster is done. */
    public boolean done() {
        return waiting().isEmpty() && refused().isEmpty();
    }

    /** Returns a one-line summary. */
    @Override
    public String toString() {
        return Stream.of(
                        Stream.of(host() + " has " + Summaries.count(machines().size(), "machine")),
                        waiting().entrySet().stream().map(cluster -> cluster.getKey() + ": " + cluster.getValue()),
                        refused().entrySet().stream()
                                .map(cluster -> cluster.getKey() + " cannot go on: " + cluster.getValue()))
                .flatMap(Function.identity())
                .collect(Collectors.joining("; "));
    }
}
