package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;

/** A MicrovmMachine or a MicrovmMachineTemplate, read through its generated model. */
public record MicrovmView(CapiObject object) {
    public MicrovmMachineSpec spec() {
        return MicrovmMachineSpec.fromTree(object.tree(ProviderField.MACHINE_SPEC));
    }

    public long vcpu() {
        return spec().vcpu().orElse(0L);
    }

    public long memoryMb() {
        return spec().memoryMb().orElse(0L);
    }
}
