package dev.microvm.sdk.testing.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Page;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Propagation;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.Scale;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.capi.v1beta1.MachineDeployment;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.meta.OwnerReference;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.Fault;
import dev.microvm.sdk.testing.apiserver.RecordedRequest;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResourcesTest {
    private static final MachineDeployment POOL = Blueprints.LAB
            .render(ClusterApiVersion.V1BETA1)
            .all(MachineDeployment.TYPE)
            .get(0);
    private static final WriteOptions DRY_RUN =
            WriteOptions.builder().dryRun(true).build();

    @AutoClose
    private final FakeApiServer server = FakeApiServer.builder()
            .release(ProviderRelease.V0_10_1)
            .clusterApi(ClusterApiVersion.V1BETA1)
            .start();

    @AutoClose
    private final MicrovmClient client =
            MicrovmClient.builder().server(server.url()).build();

    private final Resources<MicrovmMachine> machines = client.resources(MicrovmMachine.TYPE);

    static MicrovmMachine machine(String name) {
        return MicrovmMachine.fromTree(Yaml.readTree("""
                        spec:
                          vcpu: 2
                          memoryMb: 2048
                          kernel: {image: registry.example/kernel:6.1, filename: boot/vmlinux}
                          rootVolume: {id: root, image: registry.example/root:1}
                          networkInterfaces: [{guestDeviceName: eth1, type: tap}]
                        """)).withName(name);
    }

    static MicrovmMachine ownedBy(MicrovmMachine owner, String name) {
        OwnerReference reference = OwnerReference.builder()
                .apiVersion(owner.apiVersion())
                .kind(owner.kind())
                .name(owner.name())
                .uid(owner.metadata().uid())
                .blockOwnerDeletion(true)
                .build();
        return machine(name).withMetadata(machine(name).metadata().withOwnerReferences(reference));
    }

    @Test
    void createsReadsAndDeletes() {
        MicrovmMachine stored = machines.create(machine("a"));

        assertThat(machines.get("a")).isEqualTo(stored);
        assertThatThrownBy(() -> machines.create(machine("a"))).isInstanceOf(AlreadyExistsException.class);
        assertThat(machines.delete("a")).isTrue();
        assertThat(machines.delete("a")).isFalse();
        assertThat(machines.find("a")).isEmpty();
        assertThatThrownBy(() -> machines.get("a"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("MicrovmMachine default/a");
    }

    @Test
    void refusalCarriesTheServersCauses() {
        MicrovmMachine small = machine("a").withSpec(machine("a").spec().withMemoryMb(512));

        assertThat(catchThrowableOfType(InvalidException.class, () -> machines.create(small))
                        .violations())
                .extracting(Violation::field, Violation::code)
                .contains(tuple("spec.memoryMb", "FieldValueInvalid"));
    }

    @Test
    void unknownFieldFailsEveryKindOfWrite() {
        MicrovmMachine stored = machines.create(machine("a"));
        UnaryOperator<MicrovmMachine> typo =
                object -> MicrovmMachine.fromTree(Tree.from(object.toTree()).withAt(4, "spec", "vcpus"));
        List<Runnable> writes = List.of(
                () -> machines.create(typo.apply(machine("b"))),
                () -> machines.update(typo.apply(stored)),
                () -> machines.apply(typo.apply(machine("a"))),
                () -> machines.patch("a", Patch.between(stored, typo.apply(stored))));

        assertThat(writes)
                .allSatisfy(write -> assertThat(catchThrowableOfType(InvalidException.class, write::run)
                                .violations())
                        .extracting(Violation::field)
                        .containsExactly("spec.vcpus"));

        List<String> warnings = new ArrayList<>();
        machines.withWarningListener(warnings::add)
                .create(
                        typo.apply(machine("b")),
                        WriteOptions.builder().strict(false).build());
        assertThat(warnings).containsExactly("unknown field \"spec.vcpus\"");
    }

    @Test
    void dryRunStoresNothing() {
        machines.create(machine("a"));

        assertThat(machines.create(machine("b"), DRY_RUN).metadata().uid()).isPresent();
        assertThat(machines.edit("a", object -> object.withLabel("x", "1"), DRY_RUN)
                        .labels())
                .containsKey("x");
        assertThat(machines.delete("a", DeleteOptions.builder().dryRun(true).build()))
                .isTrue();
        assertThat(machines.list()).extracting(Resource::name, Resource::labels).containsExactly(tuple("a", Map.of()));
    }

    @Test
    void updateAndScaleCanBeDryRuns() {
        Resources<MachineDeployment> pools = client.resources(MachineDeployment.TYPE);
        MachineDeployment stored = pools.create(POOL);

        assertThat(pools.update(stored.withLabel("x", "1"), DRY_RUN).labels()).containsKey("x");
        assertThat(pools.scale(stored.name(), 7, DRY_RUN))
                .extracting(Scale::desired, Scale::current)
                .containsExactly(7, 0);

        assertThat(pools.get(stored.name())).isEqualTo(stored);
    }

    @Test
    void propagationDecidesWhatBecomesOfOwnedObjects() {
        MicrovmMachine held = ownedBy(machines.create(machine("waits")), "held");
        machines.create(held.withMetadata(held.metadata().withFinalizers("example.com/hold")));
        machines.create(ownedBy(machines.create(machine("leaves")), "orphan"));

        machines.delete("waits", DeleteOptions.empty().withPropagation(Propagation.FOREGROUND));
        machines.delete("leaves", DeleteOptions.empty().withPropagation(Propagation.ORPHAN));

        assertThat(machines.list())
                .extracting(
                        Resource::name,
                        object -> object.metadata().deletionTimestamp().isPresent())
                .containsExactly(tuple("held", true), tuple("orphan", false), tuple("waits", true));
        assertThat(machines.get("orphan").metadata().ownerReferences()).isEmpty();
    }

    @Test
    void settingsOfTheBuilderApplyToEveryHandle(@TempDir Path folder) {
        server.writeKubeconfig(folder.resolve("config"));
        List<Call> calls = new ArrayList<>();
        MicrovmClient.Builder builder = MicrovmClient.builder()
                .kubeconfig(folder.resolve("config"))
                .context("fake")
                .namespace("kube-system")
                .fieldManager("acme")
                .callListener(calls::add);

        try (MicrovmClient own = builder.build()) {
            own.resources(MicrovmMachine.TYPE).create(machine("a"));
        }

        assertThat(server.requests()).singleElement().satisfies(request -> {
            assertThat(request.uri()).contains("/namespaces/kube-system/microvmmachines?", "fieldManager=acme");
            assertThat(request.header("content-TYPE").orElseThrow()).startsWith("application/json");
        });
        assertThat(calls).singleElement().satisfies(call -> {
            assertThat(call.server()).isEqualTo(server.url().toString());
            assertThat(call.duration()).isPositive();
        });
        assertThatThrownBy(builder.context("other")::build).hasMessageContaining("no context named \"other\"");
    }

    @Test
    void staleUpdateIsRefusedAndEditStartsOver() {
        MicrovmMachine stale = machines.create(machine("a"));
        AtomicInteger runs = new AtomicInteger();

        machines.edit("a", object -> {
            if (runs.incrementAndGet() == 1) {
                machines.edit("a", other -> other.withLabel("rival", "yes"));
            }
            return object.withLabel("tier", "edge");
        });

        assertThat(machines.get("a").labels()).containsOnlyKeys("rival", "tier");
        assertThatThrownBy(() -> machines.update(stale.withLabel("tier", "core")))
                .isInstanceOf(ConflictException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> machines.edit("a", object -> object.withName("b")));
    }

    @Test
    void editThatChangesNothingWritesNothing() {
        machines.create(machine("a"));
        server.clearRequests();

        machines.edit("a", UnaryOperator.identity());

        assertThat(server.requests()).extracting(RecordedRequest::verb).containsExactly("get");
    }

    @Test
    void patchesOfBothKinds() {
        machines.create(machine("a").withLabel("old", "1"));

        machines.patch("a", Patch.merge(Tree.EMPTY.withAt(Tree.of("old", null, "new", "2"), "metadata", "labels")));
        machines.patch("a", Patch.json(List.of(Map.of("op", "replace", "path", "/spec/vcpu", "value", 4))));

        assertThat(machines.get("a").labels()).isEqualTo(Map.of("new", "2"));
        assertThat(machines.get("a").spec().vcpu()).hasValue(4L);
    }

    @Test
    void applyRemovesWhatItDropsAndYieldsToOtherManagersUnlessForced() {
        machines.apply(machine("a").withLabel("tier", "edge").withLabel("dropped", "1"));
        WriteOptions rival = WriteOptions.builder().fieldManager("rival").build();

        assertThat(machines.apply(machine("a").withLabel("tier", "edge")).labels())
                .containsOnlyKeys("tier");
        assertThatThrownBy(() -> machines.apply(machine("a").withLabel("tier", "core"), rival))
                .isInstanceOf(ConflictException.class);
        assertThat(machines.apply(machine("a").withLabel("tier", "core"), rival.withForce(true))
                        .labels())
                .containsEntry("tier", "core");
    }

    @Test
    void statusHandleWritesOnlyTheStatus() {
        machines.create(machine("a"));

        MicrovmMachine stored = machines.status()
                .edit(
                        "a",
                        object -> object.withLabel("x", "1")
                                .withStatus(object.status().withReady(true)));

        assertThat(stored.status().ready()).contains(true);
        assertThat(stored.labels()).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> machines.status().delete("a"));
    }

    @Test
    void scalesThroughTheSubresource() {
        Resources<MachineDeployment> pools = client.resources(MachineDeployment.TYPE);
        pools.create(POOL);

        pools.scale("lab-general", 7);

        assertThat(pools.getScale("lab-general"))
                .isEqualTo(Scale.builder().desired(7).current(0).build());
    }

    @Test
    void deleteByUidSparesALaterObject() {
        DeleteOptions first = DeleteOptions.builder()
                .uid(machines.create(machine("a")).metadata().uid())
                .build();
        machines.delete("a");
        machines.create(machine("a"));

        assertThatThrownBy(() -> machines.delete("a", first)).isInstanceOf(ConflictException.class);
    }

    @Test
    void selectsAndPages() {
        IntStream.range(0, 5).forEach(i -> machines.create(machine("m" + i).withLabel("odd", "" + (i % 2 == 1))));

        Page<MicrovmMachine> first = machines.listPage(3);
        Page<MicrovmMachine> second = machines.listPage(3, first.continueToken().orElseThrow());

        assertThat(first.items()).hasSize(3);
        assertThat(second.items()).extracting(Resource::name).containsExactly("m3", "m4");
        assertThat(second.continueToken()).isEmpty();
        assertThat(machines.withLabel("odd", "true")
                        .withFieldSelector("metadata.name!=m1")
                        .list())
                .extracting(Resource::name)
                .containsExactly("m3");
        assertThat(machines.withLabelSelector("odd notin (false),!absent").list())
                .extracting(Resource::name)
                .containsExactly("m1", "m3");
    }

    @Test
    void objectsOwnNamespaceCountsUnlessTheHandleHasOne() {
        client.resources(ResourceTypes.NAMESPACE).create(Unstructured.of(ResourceTypes.NAMESPACE, "edge"));
        MicrovmMachine elsewhere = machine("a").withNamespace("edge");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> machines.inNamespace("default").create(elsewhere));
        machines.create(elsewhere);

        assertThat(machines.list()).isEmpty();
        assertThat(machines.inAllNamespaces().list())
                .extracting(Resource::namespace)
                .containsExactly("edge");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> machines.inAllNamespaces().get("a"));
    }

    @Test
    void discoversKindsAndSaysWhenOneIsMissing() {
        assertThat(client.discovery().groups()).contains("cluster.x-k8s.io").doesNotContain("");
        assertThat(client.discovery().versions("cluster.x-k8s.io")).containsExactly("v1beta1");
        assertThat(client.discovery().findType("v1", "Namespace")).contains(ResourceTypes.NAMESPACE);
        assertThat(client.discovery().types("absent.example/v1")).isEmpty();
        assertThatThrownBy(client.resources(ResourceType.of("absent.example/v1", "Thing", "things"))::list)
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(
                        "is its CRD installed, and in this version? The path is /apis/absent.example/v1/");
    }

    @Test
    void versionThatIsNotServedDoesNotPassForAnAbsentObject() {
        Resources<Unstructured> newer =
                client.resources(ResourceType.of("cluster.x-k8s.io/v1beta2", "Cluster", "clusters"));

        assertThat(List.<Runnable>of(() -> newer.find("lab"), () -> newer.delete("lab")))
                .allSatisfy(call -> assertThatThrownBy(call::run)
                        .isInstanceOf(NotFoundException.class)
                        .hasMessageContaining("is its CRD installed, and in this version?"));
        assertThat(machines.inNamespace("absent").find("a")).isEmpty();
    }

    @Test
    void webhookThatIsDownMeansThatNothingWasWritten() {
        server.faults().add(Fault.webhookRefusesConnections().always());
        try (MicrovmClient once =
                MicrovmClient.builder().server(server.url()).maxAttempts(1).build()) {
            assertThatThrownBy(() -> once.resources(MachineDeployment.TYPE).create(POOL))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("failed calling webhook");
        }
    }

    @Test
    void trustsOnlyTheGivenAuthority() {
        try (FakeApiServer secure = FakeApiServer.builder().tls().start();
                MicrovmClient trusting = MicrovmClient.builder()
                        .kubeconfigText(secure.kubeconfig())
                        .build();
                MicrovmClient doubting = MicrovmClient.builder()
                        .server(secure.url())
                        .caCertificate(CertificateAuthority.create("other").certificatePem())
                        .build()) {
            assertThat(trusting.resources(ResourceTypes.NAMESPACE).find("default"))
                    .isPresent();
            assertThat(catchThrowableOfType(MicrovmException.class, doubting.resources(ResourceTypes.NAMESPACE)::list)
                            .reason())
                    .isEqualTo(Reason.CONFIGURATION);
        }
    }
}
