package dev.microvm.sdk.client.internal.snapshot;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.host.ProviderId;
import java.util.Optional;
import java.util.stream.Stream;

/** A Machine, with its MicrovmMachine and its MachineSet where those exist. */
public record Member(CapiObject machine, Optional<CapiObject> microvm, Optional<CapiObject> set) {
    /** The provider adds its finalizer just before a create, and the provider id just after. A refusal leaves no more. */
    public static boolean wasTriedInVain(CapiObject object) {
        return object.finalizers().contains(Keys.MICROVM_FINALIZER)
                && object.providerId().isEmpty();
    }

    /** Returns the MachineDeployment that this was made for, or an empty string. */
    public String deploymentName() {
        return set.flatMap(found -> found.owner(Kind.DEPLOYMENT)).orElseGet(() -> machine.label(Keys.DEPLOYMENT_NAME));
    }

    public boolean isRunning() {
        return !machine.nodeName().isEmpty() && !machine.isDeleting() && !hasFailed();
    }

    public boolean isReady() {
        if (!isRunning()) {
            return false;
        }
        // Releases before 1.9 have only the older conditions.
        return machine.condition("NodeReady").isEmpty()
                ? machine.legacyCondition("NodeHealthy").string("status").equals("True")
                : machine.holds("NodeReady");
    }

    /** Looks at the microVM too, since the provider never passes its failure on to the Machine's phase. */
    public boolean hasFailed() {
        return !machine.isDeleting()
                && (machine.phase().equals("Failed")
                        || microvm.filter(found ->
                                        found.tree().string("status", "vmState").equals("failed"))
                                .isPresent());
    }

    public Optional<ProviderId> providerId() {
        return microvm.flatMap(found -> ProviderId.parse(found.providerId()))
                .or(() -> ProviderId.parse(machine.providerId()));
    }

    /** Returns the host's endpoint. Release v0.4.0 of the provider keeps it in the MicrovmMachine's failure domain. */
    public Optional<String> host() {
        return Stream.of(
                        providerId().map(ProviderId::endpoint).orElse(""),
                        microvm.map(found -> found.tree().string("spec", "failureDomain"))
                                .orElse(""),
                        machine.tree().string("spec", "failureDomain"))
                .filter(endpoint -> !endpoint.isEmpty())
                .findFirst();
    }
}
