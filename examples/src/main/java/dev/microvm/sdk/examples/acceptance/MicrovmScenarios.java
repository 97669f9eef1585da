package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;

import dev.microvm.sdk.flintlock.CloudInit;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.flintlock.HostCapacity;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.ReapOptions;
import dev.microvm.sdk.flintlock.RunningMicrovm;
import dev.microvm.sdk.flintlock.WaitOptions;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scenarios that call the hosts directly. The clean-up deletes whatever a failed one leaves behind. */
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

    /** Checks from inside the guest that it booted. A host reports CREATED even if the hypervisor has exited. */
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

    /** The microVMs allow no guest agent, so this runs on a host of any release. */
    static void jobs(Testbed bed) {
        FlintlockFleet fleet = bed.fleet();
        Duration timeout = bed.settings().timeout();
        MicrovmSpec spec = spec(bed, "job");
        // Each host gets room for one job beside what it has.
        fleet.list()
                .results()
                .forEach((endpoint, present) -> fleet.setCapacity(
                        endpoint,
                        HostCapacity.of(
                                Integer.MAX_VALUE,
                                present.stream()
                                                .mapToInt(vm -> vm.spec().memoryMb())
                                                .sum()
                                        + spec.memoryMb())));
        List<RunningMicrovm> jobs = fleet.endpoints().stream()
                .map(unused -> fleet.launch(spec, timeout))
                .toList();
        expect(
                "the hosts of the jobs",
                fleet.endpoints(),
                jobs.stream().map(RunningMicrovm::endpoint).sorted().toList());
        try (RunningMicrovm extra = fleet.launch(spec, Duration.ofSeconds(3))) {
            throw new Scenario.Failed(extra.endpoint() + " took a job without room for it");
        } catch (WaitTimeoutException e) {
            bed.log(e.getMessage());
        }

        jobs.get(0).close();
        expect(
                "the host that has room again",
                jobs.get(0).endpoint(),
                fleet.launch(spec, timeout).endpoint());
        expect(
                "what is an hour old",
                Map.of(),
                fleet.reap(bed.namespace(), Duration.ofHours(1)).deleted());
        // A microVM's age comes from its host's clock, which may be ahead of ours.
        bed.await(
                "the jobs to be old enough",
                () -> fleet.reap(
                        bed.namespace(),
                        Duration.ZERO,
                        ReapOptions.builder().dryRun(true).build()),
                dry -> dry.deleted().size() == jobs.size());
        expect(
                "the hosts that were reaped",
                jobs.size(),
                fleet.reap(bed.namespace(), Duration.ZERO).deleted().size());
        expect(
                "the jobs that are left",
                List.of(),
                fleet.list(bed.namespace()).results().values().stream()
                        .flatMap(List::stream)
                        .toList());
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
