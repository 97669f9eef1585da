package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.internal.flintlock.DaemonText.fieldLine;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.AT_RISK;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.BROKEN_GUEST;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.EXITS;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The rules for network interfaces. */
final class InterfaceRules {
    private static final Pattern DEVICE_NAME = Pattern.compile("[a-z][a-z0-9_]*");

    static final List<HostRule> FIELDS = List.of(
            HostRule.of("interface-required", REFUSED, "A microVM has a network interface.", (spec, found) -> {
                if (spec.networkInterfaces().isEmpty()) {
                    found.add(
                            "networkInterfaces",
                            "needs at least one interface",
                            fieldLine("NetworkInterfaces", "required"));
                }
            }),
            HostRule.of(
                    "device-name",
                    REFUSED,
                    "An interface's name matches `[a-z][a-z0-9_]*`.",
                    each(InterfaceRules::deviceName)),
            HostRule.of("guest-mac", REFUSED, "A MAC address is well formed.", each((nic, at) -> {
                String mac = Macs.of(nic);
                if (!mac.isEmpty() && !Macs.isWellFormed(mac)) {
                    at.refuse(
                            "guestMac",
                            "\"" + mac + "\" is not a MAC address such as 02:00:00:00:00:01",
                            "GuestMAC",
                            "mac");
                }
            })),
            HostRule.of("interface-type", REFUSED, "An interface is `tap` or `macvtap`.", each((nic, at) -> {
                if (!nic.type().equals(DeviceType.TAP) && !nic.type().equals(DeviceType.MACVTAP)) {
                    at.refuse("type", "\"" + nic.type() + "\" is neither tap nor macvtap", "Type", "oneof");
                }
            })),
            HostRule.of(
                    "static-address",
                    REFUSED,
                    "An address and a gateway have a prefix length, and a name server has none.",
                    each((nic, at) -> nic.staticAddress().ifPresent(address -> staticAddress(address, at)))));

    static final List<HostRule> LATER = List.of(
            HostRule.of(
                    "device-name-duplicate",
                    BROKEN_GUEST,
                    "No two interfaces have one name.",
                    unique("deviceId", InterfaceSpec::deviceId, "name, so both would share one device on the host")),
            HostRule.of(
                    "guest-mac-duplicate",
                    EXITS,
                    "No two interfaces have one MAC address.",
                    unique("guestMac", nic -> Macs.digits(Macs.of(nic)), "MAC address")),
            HostRule.of("guest-mac-multicast", AT_RISK, "A MAC address is unicast.", each((nic, at) -> {
                        if (Macs.isMulticast(Macs.of(nic))) {
                            at.warn(
                                    "guestMac",
                                    "is a multicast address, with which Linux brings no interface up; begin it with 02");
                        }
                    }))
                    .provided("the guest needs this interface"),
            HostRule.of(
                            "firecracker-mac",
                            EXITS,
                            "On Firecracker a MAC address is six pairs with colons, and is not that of the host's own `eth0`.",
                            each(InterfaceRules::firecrackerMac))
                    .on(VmProvider.FIRECRACKER),
            HostRule.of(
                            "cloudhypervisor-mac",
                            BROKEN_GUEST,
                            "On Cloud Hypervisor a `tap` has a MAC address.",
                            InterfaceRules::cloudHypervisorMac)
                    .on(VmProvider.CLOUD_HYPERVISOR),
            HostRule.of("firecracker-eth0", EXITS, "On Firecracker no interface is named `eth0`.", each((nic, at) -> {
                        if (nic.deviceId().equals("eth0")) {
                            at.warn(
                                    "deviceId",
                                    "eth0 displaces Firecracker's metadata interface, so Firecracker exits; use eth1");
                        }
                    }))
                    .on(VmProvider.FIRECRACKER),
            HostRule.of(
                    "network-config",
                    BROKEN_GUEST,
                    "A static address comes with `addNetworkConfig`.",
                    (spec, found) -> {
                        if (!spec.kernel().addNetworkConfig()
                                && spec.networkInterfaces().stream()
                                        .anyMatch(nic -> nic.staticAddress().isPresent())) {
                            found.add(
                                    "kernel.addNetworkConfig",
                                    "must be true, or the guest is never told its static address");
                        }
                    }));

    private InterfaceRules() {}

    /** Reports on the fields of one interface. */
    record At(int index, HostRule.Breaches found) {
        String path(String field) {
            return "networkInterfaces[" + index + "]." + field;
        }

        void refuse(String field, String message, String key, String tag) {
            found.add(path(field), message, fieldLine("NetworkInterfaces[" + index + "]." + key, tag));
        }

        void warn(String field, String message) {
            found.add(path(field), message);
        }
    }

    static HostRule.Check each(BiConsumer<InterfaceSpec, At> check) {
        return (spec, found) -> {
            for (int i = 0; i < spec.networkInterfaces().size(); i++) {
                check.accept(spec.networkInterfaces().get(i), new At(i, found));
            }
        };
    }

    private static HostRule.Check unique(String field, Function<InterfaceSpec, String> value, String what) {
        return (spec, found) -> {
            Set<String> seen = new HashSet<>();
            each((nic, at) -> {
                        String text = value.apply(nic);
                        if (!text.isEmpty() && !seen.add(text)) {
                            at.warn(field, "an earlier interface has the same " + what);
                        }
                    })
                    .run(spec, found);
        };
    }

    private static void deviceName(InterfaceSpec nic, At at) {
        String name = nic.deviceId();
        if (name.isEmpty()) {
            at.refuse("deviceId", "is required; give a name such as eth1", "GuestDeviceName", "required");
        } else if (!DEVICE_NAME.matcher(name).matches()) {
            at.refuse(
                    "deviceId",
                    "\"" + name + "\" must be a lower-case letter followed by lower-case letters, digits or '_'",
                    "GuestDeviceName",
                    name.contains("/") || name.contains("@") ? "excludesall" : "guestDeviceName");
        }
    }

    private static void firecrackerMac(InterfaceSpec nic, At at) {
        String mac = Macs.of(nic);
        if (Macs.isWellFormed(mac) && !Macs.isSixPairs(mac)) {
            at.warn("guestMac", "Firecracker exits unless this is six pairs with colons, as in 02:00:00:00:00:01");
        } else if (mac.equalsIgnoreCase(Macs.of(Additions.METADATA_INTERFACE))
                && !nic.deviceId().equals(Additions.METADATA_INTERFACE.deviceId())) {
            at.warn("guestMac", "is the address of the host's own eth0, so Firecracker exits; choose another");
        }
    }

    /**
     * Warns of a missing MAC address. Without one the network config matches by name, but the guest's kernel gives the
     * interface a different name.
     */
    private static void cloudHypervisorMac(MicrovmSpec spec, HostRule.Breaches found) {
        each((nic, at) -> {
                    if (spec.kernel().addNetworkConfig()
                            && nic.type().equals(DeviceType.TAP)
                            && Macs.of(nic).isEmpty()) {
                        at.warn("guestMac", "is required, or the guest does not find the interface");
                    }
                })
                .run(spec, found);
    }

    private static void staticAddress(StaticAddress address, At at) {
        withPrefix(address.address(), "address", "Address", at);
        address.gateway().ifPresent(gateway -> withPrefix(gateway, "gateway", "Gateway", at));
        for (int i = 0; i < address.nameservers().size(); i++) {
            String server = address.nameservers().get(i);
            if (IpAddress.parse(server).isEmpty()) {
                at.refuse(
                        "staticAddress.nameservers[" + i + "]",
                        "\"" + server + "\" is not a bare IP address",
                        "StaticAddress.Nameservers[" + i + "]",
                        "ip");
            }
        }
    }

    private static void withPrefix(String text, String field, String key, At at) {
        if (Cidr.parse(text).isEmpty()) {
            at.refuse(
                    "staticAddress." + field,
                    "\"" + text + "\" must be an IP address with a prefix length, as in 192.0.2.7/24",
                    "StaticAddress." + key,
                    "cidr");
        }
    }
}
