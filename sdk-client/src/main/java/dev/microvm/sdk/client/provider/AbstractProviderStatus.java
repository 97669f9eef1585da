package dev.microvm.sdk.client.provider;

import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** The state of the microVM provider at one moment. */
@Value.Immutable
@ValueStyle
abstract class AbstractProviderStatus {
    /** Tells whether the server has the provider's three kinds. */
    public abstract boolean installed();

    /** Tells whether the provider's controller has a ready Pod. */
    public abstract boolean running();

    /**
     * Returns the provider's release. It is taken from the image tag or, failing that, is the newest release whose CRD
     * fields match the installed ones. It is empty for a release that this SDK does not know.
     */
    public abstract Optional<ProviderRelease> release();

    /** Returns the namespace of the controller's Deployment, if there is one. */
    public abstract Optional<String> namespace();

    /** Returns the image in the controller's Deployment, if there is one. */
    public abstract Optional<String> image();

    /** Returns the versions of Cluster API that the server has and this SDK knows, oldest first. */
    public abstract List<ClusterApiVersion> clusterApiVersions();

    /** Returns what keeps the provider from working. */
    @Value.Default
    public Diagnosis diagnosis() {
        return Diagnosis.empty();
    }

    /** Tells whether the provider is installed and running, and its diagnosis has no causes. */
    public boolean healthy() {
        return installed() && running() && diagnosis().healthy();
    }
}
