package com.example.tenants;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import java.util.List;

/** Finds the tenants' microVMs that no machine accounts for, such as those of a namespace that was deleted by hand. */
public final class HostAudit {
    private final MicrovmClient client;

    /** Makes an audit against a management cluster, whose client stays the caller's to close. */
    public HostAudit(MicrovmClient client) {
        this.client = client;
    }

    /** Returns the orphans on one host. */
    public List<Microvm> orphansOn(FlintlockClient host) {
        // The host is read first. A machine exists before its microVM does, so a new one cannot pass for an orphan.
        List<Microvm> microvms = host.list();
        List<MicrovmMachine> machines =
                client.resources(MicrovmMachine.TYPE).inAllNamespaces().list();
        return microvms.stream()
                .filter(vm -> vm.spec().namespace().startsWith(TenantClusters.NAMESPACE_PREFIX))
                .filter(vm -> !vm.state().equals(MicrovmState.DELETING))
                .filter(vm -> machines.stream().noneMatch(machine -> accountsFor(machine, vm)))
                .toList();
    }

    /** A host allows several microVMs of one name. Once a machine has a provider id, that says which is its own. */
    private static boolean accountsFor(MicrovmMachine machine, Microvm vm) {
        return machine.namespace().equals(vm.spec().namespace())
                && machine.name().equals(vm.spec().id())
                && machine.spec().providerID().stream().allMatch(id -> id.endsWith("/" + vm.uid()));
    }
}
