package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.host.VmProvider.CLOUD_HYPERVISOR;
import static dev.microvm.sdk.model.host.VmProvider.FIRECRACKER;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.AT_RISK;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.EXITS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hypervisors' own limits, which the daemon does not check. Firecracker's are those of its source up to v1.16. */
public final class HypervisorRules {
    private static final int MAX_VCPUS = 32;
    public static final int MOST_METADATA_BYTES = 51_200;

    /** The kernel's limit of 2,048 bytes includes the terminating NUL. */
    private static final int LONGEST_CMDLINE = 2047;

    /** Each device takes one of the interrupts 5 to 23 on amd64. An arm64 guest has many more. */
    private static final int MAX_DEVICES = 19;

    /** Firecracker takes one interrupt for itself since v1.8, and another since v1.15. */
    private static final int OWN_INTERRUPTS = 2;

    /** What Firecracker appends to the command line: the first once, and on amd64 the second for each device. */
    private static final String OWN_ARGUMENTS = " pci=off root=/dev/vda rw";

    private static final String DEVICE_ARGUMENT = " virtio_mmio.device=4K@0xc0001000:10";

    private static final Map<String, String> DEFAULT_CMDLINE = Map.of(
            "console", "ttyS0",
            "reboot", "k",
            "panic", "1",
            "pci", "off",
            "i8042.noaux", "",
            "i8042.nomux", "",
            "i8042.nopnp", "",
            "i8042.dumbkbd", "",
            "ds", "nocloud-net;s=http://169.254.169.254/latest/");

    private static final int LONGEST_SOCKET_PATH = 107;
    private static final String DEFAULT_FOLDER = "the host keeps its state in /var/lib/flintlock";

    /** Stands in for the uid that the host will choose, of which only the length matters here. */
    private static final String UID = "U".repeat(26);

    public static final HostRule API_SOCKET = HostRule.of(
                    "cloudhypervisor-socket",
                    EXITS,
                    "On Cloud Hypervisor a machine's namespace and name have at most 36 characters together.",
                    (spec, found) -> socket(spec, "cloudhypervisor.sock", found))
            .on(CLOUD_HYPERVISOR)
            .provided(DEFAULT_FOLDER);

    static final List<HostRule> RULES = List.of(
            HostRule.of(
                            "firecracker-vcpu-limit",
                            EXITS,
                            "On Firecracker a microVM has at most 32 vCPUs.",
                            HypervisorRules::vcpuLimit)
                    .on(FIRECRACKER),
            HostRule.of(
                            "firecracker-vcpu-odd",
                            EXITS,
                            "On Firecracker and amd64 the vCPU count is 1 or even.",
                            HypervisorRules::oddVcpus)
                    .on(FIRECRACKER)
                    .provided(HostRule.AMD64),
            HostRule.of(
                            "firecracker-metadata",
                            EXITS,
                            "On Firecracker the metadata has at most 51,200 bytes as JSON.",
                            HypervisorRules::metadata)
                    .on(FIRECRACKER),
            HostRule.of(
                            "firecracker-cmdline",
                            EXITS,
                            "On Firecracker the kernel's command line, with the network config, is under 2,048 bytes.",
                            HypervisorRules::cmdline)
                    .on(FIRECRACKER),
            HostRule.of(
                            "firecracker-devices",
                            EXITS,
                            "On Firecracker and amd64 a microVM has at most 19 disks and interfaces, with the host's own `eth0`.",
                            HypervisorRules::devices)
                    .on(FIRECRACKER)
                    .provided(HostRule.AMD64),
            HostRule.of(
                            "firecracker-headroom",
                            AT_RISK,
                            "The command line and the devices leave room for what Firecracker adds to them.",
                            HypervisorRules::headroom)
                    .on(FIRECRACKER)
                    .provided(HostRule.AMD64),
            API_SOCKET,
            HostRule.of(
                            "guest-agent-socket",
                            EXITS,
                            "With the guest agent, the namespace and the id have at most 39 characters together.",
                            (spec, found) -> {
                                if (spec.allowGuestAgent()) {
                                    socket(spec, "guest-agent.vsock", found);
                                }
                            })
                    .onOldHosts()
                    .provided(DEFAULT_FOLDER + " and is older than v0.15.2"));

    private HypervisorRules() {}

    private static void vcpuLimit(MicrovmSpec spec, HostRule.Breaches found) {
        if (spec.vcpu() > MAX_VCPUS && spec.vcpu() <= FieldRules.MAX_VCPUS) {
            found.add("vcpu", "Firecracker exits with more than 32 vCPUs; use fewer, or the provider cloudhypervisor");
        }
    }

    private static void oddVcpus(MicrovmSpec spec, HostRule.Breaches found) {
        if (spec.vcpu() > 1 && spec.vcpu() < MAX_VCPUS && spec.vcpu() % 2 == 1) {
            found.add("vcpu", "Firecracker exits with an odd number of vCPUs above 1; use " + (spec.vcpu() + 1));
        }
    }

    private static void metadata(MicrovmSpec spec, HostRule.Breaches found) {
        Map<String, String> documents = Additions.withInstanceId(spec.metadata(), UID);
        VendorData.of(spec, false).rewritten().ifPresent(text -> documents.put(GuestData.VENDOR_DATA, text));
        // Each entry brings a colon and a comma, and the last needs no comma.
        long bytes = "{\"latest\":{}}".length() - 1L;
        for (Map.Entry<String, String> entry : documents.entrySet()) {
            String text = GuestData.decode(entry.getValue()).orElse(entry.getValue());
            bytes += jsonBytes(entry.getKey()) + jsonBytes(text) + 2;
        }
        if (bytes > MOST_METADATA_BYTES) {
            found.add(
                    "metadata",
                    "comes to " + bytes + " bytes as JSON, and Firecracker exits above " + MOST_METADATA_BYTES
                            + "; put large files in an image, or have the guest download them");
        }
    }

    /** Counts a string as Firecracker writes it, which escapes only what JSON demands. */
    public static long jsonBytes(String text) {
        return 2L
                + bytes(text)
                + text.chars()
                        .map(c -> "\"\\\b\f\n\r\t".indexOf(c) >= 0 ? 1 : c < ' ' ? 5 : 0)
                        .sum();
    }

    private static void cmdline(MicrovmSpec spec, HostRule.Breaches found) {
        int bytes = cmdlineBytes(spec);
        if (bytes > LONGEST_CMDLINE) {
            found.add("kernel.cmdline", tooLong(bytes, "the host's arguments and the network config"));
        }
    }

    private static void devices(MicrovmSpec spec, HostRule.Breaches found) {
        int devices = deviceCount(spec);
        if (devices > MAX_DEVICES) {
            found.add("additionalVolumes", tooMany(devices) + "Firecracker exits with more than " + MAX_DEVICES);
        }
    }

    private static void headroom(MicrovmSpec spec, HostRule.Breaches found) {
        int devices = deviceCount(spec);
        if (devices > MAX_DEVICES - OWN_INTERRUPTS && devices <= MAX_DEVICES) {
            found.add(
                    "additionalVolumes",
                    tooMany(devices) + "Firecracker exits with more than 18 since v1.8, and more than 17 since v1.15");
        }
        int given = cmdlineBytes(spec);
        int whole = given + OWN_ARGUMENTS.length() + devices * DEVICE_ARGUMENT.length();
        if (given <= LONGEST_CMDLINE && whole > LONGEST_CMDLINE) {
            found.add("kernel.cmdline", tooLong(whole, "all that the host and Firecracker add"));
        }
    }

    private static String tooLong(int bytes, String additions) {
        return "with " + additions + ", the kernel's command line has " + bytes + " bytes, and Firecracker exits above "
                + LONGEST_CMDLINE + "; use fewer arguments or interfaces";
    }

    private static String tooMany(int devices) {
        return "the disks, the interfaces with the host's own eth0, and the guest agent if it is allowed, make "
                + devices + " devices; ";
    }

    private static int cmdlineBytes(MicrovmSpec spec) {
        Map<String, String> arguments = new HashMap<>(DEFAULT_CMDLINE);
        arguments.putAll(spec.kernel().cmdline());
        if (spec.kernel().addNetworkConfig()) {
            arguments.put(GuestData.NETWORK_CONFIG, Additions.networkConfig(Additions.interfaces(spec, FIRECRACKER)));
        }
        return bytes(String.join(
                " ",
                arguments.entrySet().stream()
                        .map(entry -> entry.getKey() + (entry.getValue().isEmpty() ? "" : "=" + entry.getValue()))
                        .toList()));
    }

    /** Counts the devices. A disk or an interface replaces an earlier one with the same id. */
    private static int deviceCount(MicrovmSpec spec) {
        long disks = VolumeRules.all(spec).values().stream()
                .map(VolumeSpec::id)
                .distinct()
                .count();
        long interfaces = Additions.interfaces(spec, FIRECRACKER).stream()
                .map(InterfaceSpec::deviceId)
                .distinct()
                .count();
        return (int) (disks + interfaces) + (spec.allowGuestAgent() ? 1 : 0);
    }

    private static void socket(MicrovmSpec spec, String file, HostRule.Breaches found) {
        int excess = bytes(Additions.folder(spec, UID) + file) - LONGEST_SOCKET_PATH;
        if (excess > 0) {
            int length = bytes(spec.namespace() + spec.id());
            found.add(
                    "id",
                    "the microVM's namespace and name have " + length + " characters together, and above "
                            + (length - excess) + " the hypervisor exits, since the path of " + file + " is too long");
        }
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
