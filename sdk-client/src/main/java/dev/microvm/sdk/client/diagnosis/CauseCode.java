package dev.microvm.sdk.client.diagnosis;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The category of a {@link Cause}. Later releases may add codes. */
public final class CauseCode {
    /** The server lacks a CRD of Cluster API or of the provider. */
    public static final CauseCode MISSING_CRD = new CauseCode("MissingCrd");

    /** The provider's Pod is crash-looping. */
    public static final CauseCode PROVIDER_CRASHING = new CauseCode("ProviderCrashing");

    /** The provider's image cannot be pulled. */
    public static final CauseCode PROVIDER_IMAGE_PULL = new CauseCode("ProviderImagePull");

    /** The provider's Pod waits for the certificate of its webhooks. */
    public static final CauseCode PROVIDER_CERTIFICATE = new CauseCode("ProviderCertificate");

    /** The provider has no ready Pod, for some other reason. */
    public static final CauseCode PROVIDER_NOT_RUNNING = new CauseCode("ProviderNotRunning");

    /** The API server cannot call a webhook, and so refuses writes. */
    public static final CauseCode WEBHOOK_UNREACHABLE = new CauseCode("WebhookUnreachable");

    /** The cluster, or one of its objects, is paused. */
    public static final CauseCode PAUSED = new CauseCode("Paused");

    /** The Cluster, or an object that it needs, does not exist. */
    public static final CauseCode MISSING_OBJECT = new CauseCode("MissingObject");

    /** A Secret that the cluster names does not exist. */
    public static final CauseCode MISSING_SECRET = new CauseCode("MissingSecret");

    /** A Secret lacks a key that is looked for in it. */
    public static final CauseCode MISSING_SECRET_KEY = new CauseCode("MissingSecretKey");

    /** An object is being deleted, and a finalizer blocks that, for example while a Node cannot be drained. */
    public static final CauseCode DELETION_HELD = new CauseCode("DeletionHeld");

    /** A machine has no microVM, and its spec is one that some or all hosts reject. */
    public static final CauseCode SPEC_REFUSED = new CauseCode("SpecRefused");

    /**
     * The provider has tried to create a microVM without success, although at least some hosts would accept its spec.
     */
    public static final CauseCode CREATE_FAILING = new CauseCode("CreateFailing");

    /** A host reports that a microVM has failed, or Cluster API reports that a Machine has. */
    public static final CauseCode MICROVM_FAILED = new CauseCode("MicrovmFailed");

    /** Cluster API cannot reach the cluster's own API server. */
    public static final CauseCode API_SERVER_UNREACHABLE = new CauseCode("ApiServerUnreachable");

    /** The Kubernetes versions of the control plane, a pool or a root image are incompatible. */
    public static final CauseCode VERSION_SKEW = new CauseCode("VersionSkew");

    /** The MicrovmCluster is not ready. */
    public static final CauseCode WAITING_FOR_INFRASTRUCTURE = new CauseCode("WaitingForInfrastructure");

    /** A host has accepted a microVM and has not started it. */
    public static final CauseCode MICROVM_PENDING = new CauseCode("MicrovmPending");

    /** A microVM runs, but no Node has its provider id: none has joined, or it was deleted. */
    public static final CauseCode NO_NODE = new CauseCode("NoNode");

    /** A machine has no bootstrap data. */
    public static final CauseCode WAITING_FOR_BOOTSTRAP_DATA = new CauseCode("WaitingForBootstrapData");

    /** The control plane has a Node that belongs to no Machine. */
    public static final CauseCode NODE_WITHOUT_MACHINE = new CauseCode("NodeWithoutMachine");

    /** A ClusterResourceSet has not been able to apply an add-on to the cluster. */
    public static final CauseCode ADDON_NOT_APPLIED = new CauseCode("AddonNotApplied");

    /** No Node is Ready, as is the case until a network plugin is installed. */
    public static final CauseCode NO_CNI = new CauseCode("NoCni");

    /** A Node is not Ready or its state is unknown, and nothing points to a missing network plugin. */
    public static final CauseCode NODE_NOT_READY = new CauseCode("NodeNotReady");

    /** An object of the cluster reports a failure that no other code covers. The evidence quotes it. */
    public static final CauseCode FAILURE_REPORTED = new CauseCode("FailureReported");

    /** An apply or an upgrade has deferred a step that could now be taken. */
    public static final CauseCode STEPS_PENDING = new CauseCode("StepsPending");

    /** The controllers have not finished, and nothing appears to be blocking them. */
    public static final CauseCode WAITING_FOR_CONTROLLERS = new CauseCode("WaitingForControllers");

    private final String value;

    private CauseCode(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the code with this name, whether or not it has a constant. */
    public static CauseCode of(String value) {
        return new CauseCode(value);
    }

    /** Returns the name, such as {@code NoCni}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CauseCode that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value;
    }
}
