package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.flintlock.Specs.IMAGE;
import static dev.microvm.sdk.testing.flintlock.Specs.NIC;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.UNKNOWN_UID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.transport.Channels;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.host.CpuConfig;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.flintlock.DaemonText;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.testing.internal.provider.UncheckedCalls;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the fake's status codes and error messages, as a generated stub sees them. */
class DaemonErrorsTest extends BareStubFixture {
    private static final String FIELD_RULES =
            "UNKNOWN creating microvm: an error occurred when attempting to validate microvm spec: validation failures found: ";
    private static final String NO_TOKEN =
            "UNAUTHENTICATED could not extract token from request header: rpc error: code = Unauthenticated desc = ";
    private static final VolumeSpec SHARE =
            VolumeSpec.builder().id("share").virtiofsPath("/srv").build();

    @ParameterizedTest
    @CsvSource({
        "," + NO_TOKEN + "Request unauthenticated with basic",
        "Bearer c2VjcmV0," + NO_TOKEN + "Request unauthenticated with basic",
        "c2VjcmV0," + NO_TOKEN + "Bad authorization string",
        "'Basic ',UNAUTHENTICATED invalid auth token: empty authentication token",
        "Basic secret,UNAUTHENTICATED invalid auth token: failed basic authentication. Check the token supplied",
        "bASIC c2VjcmV0,INVALID_ARGUMENT invalid request"
    })
    void theTokenIsCheckedBeforeTheRequest(String header, String expected) {
        host.requireToken("secret");
        Metadata headers = new Metadata();
        Optional.ofNullable(header).ifPresent(value -> headers.put(Channels.AUTHORIZATION, value));

        assertThat(answer(() -> stub.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                        .getMicroVM(ApiProto.GetMicroVMRequest.getDefaultInstance())))
                .isEqualTo(expected);
    }

    private static String line(String key, String name, String tag) {
        return "Key: 'MicroVM.Spec." + key + "' Error:Field validation for '" + name + "' failed on the '" + tag
                + "' tag";
    }

    private static Arguments field(MicrovmSpec spec, String key, String tag) {
        return arguments(FIELD_RULES + line(key, key.substring(key.lastIndexOf('.') + 1), tag), spec);
    }

    private static Arguments nic(InterfaceSpec nic, String key, String tag) {
        return field(SPEC.withNetworkInterfaces(nic), "NetworkInterfaces[0]." + key, tag);
    }

    static List<Arguments> refusals() {
        String creating = "UNKNOWN creating microvm: ";
        StaticAddress address = StaticAddress.of("10.0.0.2/24");
        MicrovmSpec macvtap = SPEC.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP));
        return List.of(
                arguments(
                        "UNKNOWN converting request: creating vmid from spec: name is required",
                        SPEC.withId("").withVcpu(65)),
                field(SPEC.withKernel(KernelSpec.of("", "vmlinux")), "Kernel.Image", "required"),
                field(SPEC.withKernel(KernelSpec.of("ubuntu:22.04", "vmlinux")), "Kernel.Image", "imageURI"),
                field(SPEC.withKernel(KernelSpec.of(IMAGE, "")), "Kernel.Filename", "required"),
                field(SPEC.withKernel(KernelSpec.of(IMAGE, "/vmlinux")), "Kernel.Filename", "imageFilePath"),
                field(SPEC.withInitrd(InitrdSpec.of("", "initrd")), "Initrd.Image", "imageURI"),
                field(SPEC.withInitrd(InitrdSpec.of(IMAGE, "")), "Initrd.Filename", "required"),
                field(SPEC.withInitrd(InitrdSpec.of(IMAGE, "../x")), "Initrd.Filename", "imageFilePath"),
                field(SPEC.withVcpu(-1), "VCPU", "gte"),
                field(macvtap.withVcpu(65), "VCPU", "lte"),
                field(SPEC.withMemoryMb(512), "MemoryInMb", "gte"),
                field(SPEC.withMemoryMb(32_769), "MemoryInMb", "lte"),
                field(
                        SPEC.withCpuConfig(
                                CpuConfig.builder().addFeaturesToEnable("").build()),
                        "CPUConfig.FeaturesToEnable[0]",
                        "min"),
                field(
                        SPEC.withCpuConfig(
                                CpuConfig.builder().addFeaturesToEnable("!1").build()),
                        "CPUConfig.FeaturesToEnable[0]",
                        "excludesall"),
                field(
                        SPEC.withCpuConfig(CpuConfig.builder()
                                .addKvmCapabilitiesToDisable("x")
                                .build()),
                        "CPUConfig.KVMCapabilitiesToDisable[0]",
                        "kvmCapability"),
                field(SPEC.withNetworkInterfaces(), "NetworkInterfaces", "required"),
                nic(NIC.withDeviceId(""), "GuestDeviceName", "required"),
                nic(NIC.withDeviceId("a@b"), "GuestDeviceName", "excludesall"),
                nic(NIC.withDeviceId("Eth1"), "GuestDeviceName", "guestDeviceName"),
                nic(NIC.withGuestMac("02:00"), "GuestMAC", "mac"),
                nic(NIC.withStaticAddress(StaticAddress.of("10.0.0.2")), "StaticAddress.Address", "cidr"),
                nic(NIC.withStaticAddress(address.withGateway("")), "StaticAddress.Gateway", "cidr"),
                nic(
                        NIC.withStaticAddress(address.withNameservers("10.0.0.1", "dns")),
                        "StaticAddress.Nameservers[1]",
                        "ip"),
                field(SPEC.withRootVolume(SHARE), "RootVolume", "novirtiofs"),
                field(
                        SPEC.withAdditionalVolumes(SHARE, SHARE.withImage(IMAGE)),
                        "AdditionalVolumes",
                        "onlyOneVirtioFS"),
                field(SPEC.withAdditionalVolumes(SHARE.withImage(IMAGE)), "AdditionalVolumes", "multipleVolSources"),
                field(SPEC.withAdditionalVolumes(SHARE.withReadOnly(true)), "AdditionalVolumes", "noReadOnlyVirtioFS"),
                field(SPEC.withRootVolume(Optional.empty()), "root_volume", "volumeOrInitrdRequired"),
                arguments(
                        FIELD_RULES + line("VCPU", "VCPU", "lte") + "\n"
                                + line("NetworkInterfaces[0].GuestMAC", "GuestMAC", "mac") + "\n"
                                + line("NetworkInterfaces[1].GuestDeviceName", "GuestDeviceName", "required"),
                        SPEC.withVcpu(99).withNetworkInterfaces(NIC.withGuestMac("x"), NIC.withDeviceId(""))),
                arguments(
                        creating + "microvm provider qemu isn't available",
                        macvtap.withProvider(VmProvider.of("qemu"))),
                arguments(
                        creating + "macvtap network interfaces not supported by the microvm provider",
                        macvtap.withAdditionalVolumes(SHARE)),
                arguments(
                        creating + "saving microvm spec: getting containerd writer: header key \"containerd-lease\""
                                + " contains value with non-printable ASCII characters: unknown",
                        SPEC.withId("jöb")),
                arguments(
                        creating + "virtiofs not supported by the microvm provider", SPEC.withAdditionalVolumes(SHARE)),
                arguments(
                        creating + "disabling kvm capabilities not supported by the microvm provider",
                        SPEC.withProvider(VmProvider.CLOUD_HYPERVISOR)
                                .withCpuConfig(CpuConfig.builder()
                                        .addKvmCapabilitiesToDisable("7")
                                        .build())),
                arguments(
                        creating
                                + "adding instance data: decoding existing instance metadata: illegal base64 data at input byte 1",
                        SPEC.withMetadata(Map.of("meta-data", "a: b"))),
                arguments(
                        creating
                                + "adding instance data: unmarshalling exists instance metadata: error unmarshaling JSON:"
                                + " while decoding JSON: json: cannot unmarshal",
                        SPEC.withMetadata(Map.of("meta-data", GuestData.encode("a: [b]")))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void aRefusedSpecGetsTheDaemonsMessageWhichTheClientCanParse(String expected, MicrovmSpec spec) {
        assertThat(answer(() -> create(spec))).isEqualTo(expected);
        assertThat(host.microvms()).isEmpty();
        assertThat(DaemonText.violations(expected, spec)).isNotEmpty();
    }

    @Test
    void malformedAndUnknownRequestsGetTheDaemonsMessages() {
        TypesProto.MicroVMSpec.Builder oddType = SpecMapping.toProto(SPEC).toBuilder();
        oddType.getInterfacesBuilder(0).setTypeValue(2);

        assertThat(answer(() -> create(oddType.build())))
                .isEqualTo(FIELD_RULES + line("NetworkInterfaces[0].Type", "Type", "oneof"));
        assertThat(answer(() -> stub.createMicroVM(ApiProto.CreateMicroVMRequest.getDefaultInstance())))
                .isEqualTo("INVALID_ARGUMENT invalid create microvm request: MicroVMSpec required");
        assertThat(List.of(
                        answer(() -> get("")),
                        answer(() -> delete("")),
                        answer(() -> stub.listMicroVMsStream(ApiProto.ListMicroVMsRequest.getDefaultInstance())
                                .next())))
                .containsOnly("INVALID_ARGUMENT invalid request");
        assertThat(answer(() -> get(UNKNOWN_UID))).isEqualTo(GET_UNKNOWN);
        assertThat(answer(() -> get("a\"b"))).contains("filters: parse error");
        assertThat(answer(() -> delete(UNKNOWN_UID)))
                .isEqualTo("UNKNOWN deleting microvm: checking to see if spec exists: " + NOT_FOUND);
        assertThat(answer(() -> create(SPEC.withMetadata(Map.of("user-data", "A".repeat(4 << 20))))))
                .startsWith("RESOURCE_EXHAUSTED");
    }

    @Test
    void aDisabledProviderIsRefusedAfterTheFieldRules() {
        host.disableProvider(VmProvider.FIRECRACKER);

        assertThat(answer(() -> create(SPEC)))
                .isEqualTo("UNKNOWN creating microvm: microvm provider firecracker isn't available");
        assertThat(answer(() -> create(SPEC.withVcpu(65)))).startsWith(FIELD_RULES);
    }

    @Test
    void theFirstReplyHasTheDaemonsDefaultsAndItsEmptyFields() {
        TypesProto.MicroVM vm = create(SpecMapping.toProto(SPEC).toBuilder()
                .clearNamespace()
                .clearVcpu()
                .clearMemoryInMb()
                .setUid("mine")
                .build());

        TypesProto.MicroVMSpec spec = vm.getSpec();
        assertThat(List.<Object>of(vm.getVersion(), spec.getNamespace(), spec.getVcpu(), spec.getMemoryInMb()))
                .containsExactly(1, "default", 2, 1024);
        assertThat(spec.getUid()).matches("[0-9A-HJKMNP-TV-Z]{26}");
        assertThat(vm.getStatus()).isEqualTo(TypesProto.MicroVMStatus.getDefaultInstance());
        assertThat(List.of(
                        spec.getInterfaces(1).hasGuestMac(),
                        spec.getRootVolume().hasPartitionId(),
                        spec.getRootVolume().hasSizeInMb()))
                .containsOnly(true);
        assertThat(List.of(spec.hasProvider(), spec.hasCreatedAt())).containsOnly(false);
    }

    @Test
    void theStreamedListIgnoresTheName() {
        create(SPEC);

        assertThat(stub.listMicroVMsStream(ApiProto.ListMicroVMsRequest.newBuilder()
                        .setNamespace("ci")
                        .setName("other")
                        .build()))
                .toIterable()
                .hasSize(1);
    }

    @Test
    void requestsThatCrashTheDaemonFailTheTest() {
        TypesProto.MicroVMSpec.Builder noBridge = SpecMapping.toProto(SPEC).toBuilder();
        noBridge.getInterfacesBuilder(0).setOverrides(TypesProto.NetworkOverrides.getDefaultInstance());

        assertThat(answer(() -> create(noBridge.build())))
                .startsWith("UNAVAILABLE")
                .contains("crashes flintlockd");
        create(SpecMapping.toProto(SPEC).toBuilder().clearKernel().build());
        assertThat(host.microvms()).extracting(Microvm::state).containsExactly(MicrovmState.PENDING);
        assertThatThrownBy(hosts::reset)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("a.example:9090", "bridge_name", "kernel is empty");
    }

    @Test
    void aSlashSpoilsEveryListThatCoversItAndFailsTheTest() {
        String uid = create(SPEC.withId("a/b"));

        assertThat(List.of(
                        answer(() -> get(uid)),
                        answer(() -> delete(uid)),
                        answer(() -> stub.listMicroVMs(ApiProto.ListMicroVMsRequest.getDefaultInstance()))))
                .allSatisfy(text ->
                        assertThat(text).startsWith("UNKNOWN").endsWith("unexpected vmid format: ci/a/b/" + uid));
        assertThat(stub.listMicroVMs(ApiProto.ListMicroVMsRequest.newBuilder()
                                .setNamespace("other")
                                .build())
                        .getMicrovmList())
                .isEmpty();
        assertThatThrownBy(host::close).isInstanceOf(AssertionError.class).hasMessageContaining("'/'");
    }

    @Test
    void anImageThatCannotBePulledIsAcceptedAndThenFails() {
        create(SPEC.withRootVolume(VolumeSpec.ofImage("root", "ubuntu")));

        assertThat(host.microvms())
                .extracting(Microvm::state, vm -> vm.status().retries(), Microvm::version)
                .containsExactly(tuple(MicrovmState.FAILED, 11, 13));
    }

    @Test
    void theProvidersCallsAreSentUncheckedAndOnlyOnce() {
        UncheckedCalls calls = new UncheckedCalls(channel, "");

        assertThatThrownBy(() -> calls.get("")).hasMessage("rpc error: code = InvalidArgument desc = invalid request");
        assertThatThrownBy(() -> calls.create(SPEC.withVcpu(65)))
                .hasMessageStartingWith("rpc error: code = Unknown desc = creating microvm:");
        String uid = calls.create(SPEC).uid();
        assertThat(calls.get(uid).state()).isEqualTo(MicrovmState.CREATED);
        host.loseNextReplies(1);
        assertThatThrownBy(() -> calls.delete(uid)).hasMessageContaining("code = Unavailable");
        assertThat(host.microvms()).isEmpty();
    }
}
