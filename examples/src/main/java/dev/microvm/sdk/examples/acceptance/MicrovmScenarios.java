package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;

import dev.microvm.sdk.flintlock.CloudInit;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.WaitOptions;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.util.List;
import java.util.Optional;

/** The scenarios that call the hosts directly. What a failed one leaves, the clean-up deletes. */
final class MicrovmScenarios {
    private MicrovmScenarios() {}

    static void onEachHost(Testbed bed) {
        for (String endpoint : bed.fleet().endpoints()) {
            FlintlockClient host = bed.fleet().client(endpoint);
            MicrovmSpec spec = spec(bed, "direct");
            String uid = start(bed, host, spec).uid();
            expect("the microVM that ensure finds", uid, host.ensure(spec).uid());
            host.deleteAndWait(uid, bed.settings().timeout());
            expect("the microVMs after the delete", List.of(), host.listNamed(spec.namespace(), spec.id()));
        }
    }

    /** A host says CREATED of a microVM whose hypervisor has exited too, so only the guest can show that it booted. */
    static void guestBoots(Testbed bed) {
        GuestCommand inGuest = bed.settings().command(Settings.IN_GUEST);
        FlintlockClient host = bed.fleet().client(bed.fleet().endpoints().get(0));
        Microvm microvm = start(bed, host, spec(bed, "guest"));
        bed.await(
                "cloud-init to set the guest's hostname",
                () -> inGuest.attempt(host.endpoint(), microvm, "hostname"),
                result -> result.succeeded() && result.stdout().lines().anyMatch("guest"::equals));
        host.deleteAndWait(microvm.uid(), bed.settings().timeout());
    }

    private static Microvm start(Testbed bed, FlintlockClient host, MicrovmSpec spec) {
        WaitOptions patience = WaitOptions.of(bed.settings().timeout()).withMaxRetries(2);
        Microvm microvm = host.awaitCreated(host.create(spec).uid(), patience);
        bed.log(host.endpoint() + " runs " + spec.id() + " as " + microvm.uid());
        return microvm;
    }

    /** Returns a microVM with the kernel and the root of the cluster's nodes. */
    private static MicrovmSpec spec(Testbed bed, String id) {
        MachineProfile profile = bed.settings().blueprint().machine();
        Optional<InitrdSpec> initrd = profile.initrd()
                .map(file ->
                        InitrdSpec.of(file.image().orElse(""), file.filename().orElse("")));
        MicrovmSpec spec = MicrovmSpec.builder()
                .id(id)
                .namespace(bed.namespace())
                .provider(profile.provider())
                .kernel(KernelSpec.of(profile.kernelImage(), profile.kernelFile())
                        .withCmdline(profile.kernelCmdline()))
                .initrd(initrd)
                .rootVolume(VolumeSpec.ofImage("root", profile.rootImage()))
                .addNetworkInterface(InterfaceSpec.tap("eth1"))
                .build();
        return CloudInit.builder().hostname(id).build().applyTo(spec);
    }
}
