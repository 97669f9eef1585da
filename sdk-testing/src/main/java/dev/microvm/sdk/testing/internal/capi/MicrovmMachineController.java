package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmCluster;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.infra.v1alpha1.VmState;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.MachineSpecs;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import dev.microvm.sdk.testing.internal.provider.UncheckedCalls;
import java.util.Optional;
import java.util.function.Supplier;

/** Creates and deletes one microVM, with the provider's own gaps: a refused create shows nowhere on the object. */
record MicrovmMachineController(Api api, Hosts hosts, ProviderRelease release) implements Controller {
    private static final String CONDITION = "MicrovmReady";

    /** One pass, once everything that it needs has been found. */
    private record Pass(
            Draft draft,
            CapiObject machine,
            CapiObject infrastructure,
            String endpoint,
            Supplier<UncheckedCalls> client) {
        UncheckedCalls host() {
            return client.get();
        }
    }

    @Override
    public void reconcile(Draft draft) {
        CapiObject microvm = draft.object();
        Optional<CapiObject> owner =
                microvm.owner(Kind.MACHINE).flatMap(name -> api.store().find(Kind.MACHINE, microvm, name));
        if (owner.isEmpty() || owner.get().label(Keys.CLUSTER_NAME).isEmpty()) {
            return;
        }
        CapiObject machine = owner.get();
        CapiObject cluster = api.store().get(Kind.CLUSTER, machine, machine.label(Keys.CLUSTER_NAME));
        if (ProviderConventions.skips(microvm, cluster)
                || (microvm.isDeleting() && !microvm.finalizers().contains(Keys.MICROVM_FINALIZER))) {
            return;
        }
        CapiObject infrastructure = api.store().get(Kind.MICROVM_CLUSTER, cluster, cluster.infrastructureName());
        if (!microvm.isDeleting() && waits(draft, machine, cluster)) {
            return;
        }
        String endpoint = isFirstRelease()
                ? HostChoice.ofFirstRelease(microvm, machine, cluster, api.store())
                : HostChoice.of(microvm, machine, cluster);
        Pass pass = new Pass(draft, machine, infrastructure, endpoint, hosts.open(endpoint, infrastructure));
        if (microvm.isDeleting()) {
            delete(pass);
        } else {
            ensure(pass);
        }
    }

    private static boolean waits(Draft draft, CapiObject machine, CapiObject cluster) {
        // The second reason is misspelt upstream.
        Outcome outcome = Outcome.waiting("WaitingForClusterInfra")
                .unless(cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED))
                .and(Outcome.waiting("WaitingForBoostrapData")
                        .unless(!bootstrapSecret(machine).isEmpty()));
        if (!outcome.holds()) {
            ProviderConventions.report(draft, CONDITION, outcome);
        }
        return !outcome.holds();
    }

    private void ensure(Pass pass) {
        Draft draft = pass.draft();
        Optional<UncheckedCalls.Seen> found = draft.object().providerId().isEmpty() ? Optional.empty() : get(pass);
        draft.holdWith(Keys.MICROVM_FINALIZER);
        UncheckedCalls.Seen vm = found.orElseGet(() -> create(pass));
        if (isFirstRelease()) {
            draft.set(ProviderField.FAILURE_DOMAIN, pass.endpoint());
        }
        draft.set(
                MachineField.PROVIDER_ID, new ProviderId(isFirstRelease() ? "" : pass.endpoint(), vm.uid()).toString());
        if (vm.state().equals(MicrovmState.CREATED)) {
            report(draft, VmState.RUNNING, Outcome.FINE);
        } else if (vm.state().equals(MicrovmState.PENDING)) {
            report(draft, VmState.PENDING, Outcome.waiting("MicrovmPending"));
        } else if (vm.state().equals(MicrovmState.FAILED)) {
            report(draft, VmState.FAILED, Outcome.error("MicrovmProvisionFailed", "microvm is in a failed state"));
        } else if (!vm.state().equals(MicrovmState.DELETING)) {
            report(
                    draft,
                    VmState.UNKNOWN,
                    Outcome.error("MicrovmUnknownState", "microvm is in an unknown/unsupported state"));
        }
    }

    private static void report(Draft draft, VmState state, Outcome outcome) {
        ProviderConventions.report(
                draft.set(ProviderField.READY, outcome.holds()).set(ProviderField.VM_STATE, state.value()),
                CONDITION,
                outcome);
        if (!outcome.message().isEmpty()) {
            throw new ReconcileException(outcome.message());
        }
    }

    private UncheckedCalls.Seen create(Pass pass) {
        String name = bootstrapSecret(pass.machine());
        String userData = SecretData.read(
                        api.store().get(Kind.SECRET, pass.machine(), name).tree(), "value")
                .orElseThrow(
                        () -> new ReconcileException("the bootstrap Secret \"" + name + "\" has no key \"value\""));
        MicrovmMachine microvm = MicrovmMachine.fromTree(pass.draft().object().tree());
        MicrovmSpec spec = MachineSpecs.forCreate(
                microvm,
                pass.machine().clusterName(),
                MicrovmCluster.fromTree(pass.infrastructure().tree()).spec().sshPublicKeys(),
                pass.endpoint(),
                userData);
        UncheckedCalls.Seen vm =
                call(pass, "creating microvm", () -> pass.host().create(spec));
        if (!microvm.spec().labels().isEmpty()) {
            pass.draft()
                    .set(
                            ProviderField.LABELS,
                            Tree.from(microvm.spec().labels())
                                    .with("cluster-name", pass.machine().clusterName()));
        }
        return vm;
    }

    /** Asks with an empty uid if the microVM was never created. The host refuses that, and the finalizer stays. */
    private void delete(Pass pass) {
        Optional<UncheckedCalls.Seen> vm = get(pass);
        if (vm.isEmpty()) {
            pass.draft().release(Keys.MICROVM_FINALIZER);
            return;
        }
        ProviderConventions.report(pass.draft(), CONDITION, Outcome.waiting("MicrovmDeleting"));
        if (!vm.get().state().equals(MicrovmState.DELETING)) {
            try {
                pass.host().delete(vm.get().uid());
                api.countWrite();
            } catch (MicrovmException e) {
                ProviderConventions.report(pass.draft(), CONDITION, Outcome.error("MicrovmDeleteFailed", ""));
                throw new ReconcileException("deleting microvm on " + pass.endpoint() + ": " + e.getMessage());
            }
        }
    }

    private static Optional<UncheckedCalls.Seen> get(Pass pass) {
        String uid = ProviderId.parse(pass.draft().object().providerId())
                .map(ProviderId::uid)
                .orElse("");
        return call(pass, "getting microvm", () -> {
            try {
                return Optional.of(pass.host().get(uid));
            } catch (MicrovmException e) {
                if (e.getMessage().contains("not found")) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    private static <T> T call(Pass pass, String activity, Supplier<T> call) {
        Hosts.dialProblem(pass.endpoint(), pass.infrastructure()).ifPresent(problem -> {
            throw new ReconcileException(activity + ": " + problem);
        });
        try {
            return call.get();
        } catch (MicrovmException e) {
            throw new ReconcileException(activity + " on " + pass.endpoint() + ": " + e.getMessage());
        }
    }

    private static String bootstrapSecret(CapiObject machine) {
        return machine.string(MachineField.BOOTSTRAP_SECRET);
    }

    private boolean isFirstRelease() {
        return release.equals(ProviderRelease.V0_4_0);
    }
}
