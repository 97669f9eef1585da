package dev.microvm.sdk.client.provider;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.manifest.Template;
import java.time.Duration;

/**
 * The microVM provider in a management cluster. It may be shared between threads, and every call blocks.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Provider {
    /**
     * Returns what is installed and whether it is healthy. Objects that the caller may not read are listed in the
     * diagnosis, and cause no exception.
     */
    ProviderStatus status();

    /**
     * Installs or upgrades the provider from a release's {@code infrastructure-components.yaml}, and waits until its
     * kinds are served. Repeating it changes nothing, and repeating it after a failure finishes the job.
     *
     * <p>This installs neither cert-manager nor Cluster API, and does not add the provider to clusterctl's inventory.
     *
     * @throws InvalidException if the file cannot be read, lacks a variable, or has no CRD of the provider
     * @throws NotFoundException if the server lacks cert-manager or another kind in the file; nothing is written then
     * @throws WaitTimeoutException if the CRDs are not served in time
     */
    ProviderStatus install(Template components);

    /** Like {@link #install(Template)}, but with options. */
    ProviderStatus install(Template components, InstallOptions options);

    /**
     * Waits until the provider's Deployment has finished its rollout and has an available Pod.
     *
     * @throws NotFoundException if the provider has no Deployment
     * @throws WaitTimeoutException if time runs out, with the cause in its message
     */
    ProviderStatus awaitHealthy(Duration timeout);
}
