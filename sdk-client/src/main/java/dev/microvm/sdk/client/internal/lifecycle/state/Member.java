package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineView;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Machine, with its MicrovmMachine and its MachineSet where those exist.
 *
 * @param reachable whether Cluster API is in touch with the cluster, so that what the Machine says of its Node is
 *     current
 * @param willBeRemediated whether the machine has failed and a MachineHealthCheck will have it replaced
 */
public record Member(
        CapiObject machine,
        Optional<CapiObject> microvm,
        Optional<CapiObject> set,
        boolean reachable,
        boolean willBeRemediated) {
    /**
     * Tells whether the provider has tried to create a microVM and has none. It adds its finalizer just before a create
     * and the provider id just after, and a refusal leaves no other trace.
     */
    public static boolean createWasAttempted(CapiObject object) {
        return object.finalizers().contains(Keys.MICROVM_FINALIZER)
                && object.providerId().isEmpty();
    }

    /** Tells whether a MicrovmMachine waits for the deletion of a microVM that it never had. */
    public static boolean hasStaleFinalizer(CapiObject microvm) {
        return microvm.isDeleting() && createWasAttempted(microvm);
    }

    /** Returns the MachineDeployment that this was made for, or an empty string. */
    public String deploymentName() {
        return set.flatMap(found -> found.owner(Kind.DEPLOYMENT)).orElseGet(() -> machine.label(Keys.DEPLOYMENT_NAME));
    }

    public MachineView view() {
        return new MachineView(machine);
    }

    public boolean isRunning() {
        return view().hasNode() && !machine.isDeleting() && !hasFailed();
    }

    public boolean isReady() {
        return reachable && isRunning() && view().nodeReady().isTrue();
    }

    /**
     * Tells whether the machine has failed. It checks the microVM too, since the provider never passes that failure on
     * to the Machine's phase.
     */
    public boolean hasFailed() {
        return !machine.isDeleting()
                && (machine.phase().equals("Failed")
                        || microvm.filter(found -> found.vmState().equals("failed"))
                                .isPresent());
    }

    public Optional<ProviderId> providerId() {
        return microvm.flatMap(found -> ProviderId.parse(found.providerId()))
                .or(() -> ProviderId.parse(machine.providerId()));
    }

    /** Returns the host's endpoint. */
    public Optional<String> host() {
        return microvm.flatMap(Member::hostOf)
                .or(() -> Stream.of(providerId().map(ProviderId::endpoint).orElse(""), machine.failureDomain())
                        .filter(endpoint -> !endpoint.isEmpty())
                        .findFirst());
    }

    /** Returns the host that a MicrovmMachine is on. Release v0.4.0 of the provider keeps it in the failure domain. */
    public static Optional<String> hostOf(CapiObject microvm) {
        return Stream.of(
                        ProviderId.parse(microvm.providerId())
                                .map(ProviderId::endpoint)
                                .orElse(""),
                        microvm.string(ProviderField.FAILURE_DOMAIN))
                .filter(endpoint -> !endpoint.isEmpty())
                .findFirst();
    }
}
