package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What flintlock's daemon adds to a spec. The fake host adds the same, and the rules count it towards the limits. */
public final class Additions {
    public static final String STATE_FOLDER = "/var/lib/flintlock/vm/";

    /** The interface through which a Firecracker guest reads its metadata. */
    static final InterfaceSpec METADATA_INTERFACE = InterfaceSpec.tap("eth0")
            .withGuestMac("AA:FF:00:00:00:01")
            .withStaticAddress(StaticAddress.of("169.254.0.1/16"));

    private static final String INSTANCE_ID = "instance_id";

    /** The daemon's YAML writer quotes a MAC address that could be read as a number in base 60. */
    private static final Pattern BASE_60 = Pattern.compile("[0-9]{2}(?::[0-5][0-9])++");

    private Additions() {}

    /** Returns the folder of a microVM's files on a host with the default settings, with a closing slash. */
    public static String folder(MicrovmSpec spec, String uid) {
        return STATE_FOLDER + spec.namespace() + "/" + spec.id() + "/" + uid + "/";
    }

    /** Returns the interfaces that the guest gets. */
    public static List<InterfaceSpec> interfaces(MicrovmSpec spec, VmProvider provider) {
        List<InterfaceSpec> given = spec.networkInterfaces();
        boolean adds = provider.equals(VmProvider.FIRECRACKER)
                && given.stream().noneMatch(nic -> nic.deviceId().equals(METADATA_INTERFACE.deviceId()));
        return adds
                ? Stream.concat(Stream.of(METADATA_INTERFACE), given.stream()).toList()
                : given;
    }

    /** Tells whether an interface is the one that a host added, as it stands in a spec that was read back. */
    public static boolean isMetadataInterface(InterfaceSpec nic) {
        return nic.deviceId().equals(METADATA_INTERFACE.deviceId())
                && Macs.of(nic).equalsIgnoreCase(Macs.of(METADATA_INTERFACE))
                && nic.staticAddress().equals(METADATA_INTERFACE.staticAddress());
    }

    /** Returns a mutable copy of the metadata in which {@code meta-data} has an instance id, if it can be read. */
    public static Map<String, String> withInstanceId(Map<String, String> metadata, String uid) {
        Map<String, String> documents = new LinkedHashMap<>(metadata);
        GuestData.decode(metadata.getOrDefault(GuestData.META_DATA, ""))
                .flatMap(GuestData::flatMap)
                .filter(entries -> entries.getOrDefault(INSTANCE_ID, "").isEmpty())
                .ifPresent(entries -> {
                    Map<String, String> sorted = new TreeMap<>(entries);
                    sorted.put(INSTANCE_ID, uid);
                    documents.put(GuestData.META_DATA, GuestData.encode(Yaml.write(sorted)));
                });
        return documents;
    }

    /** Returns cloud-init's network config in base64, laid out as the daemon does it, since its length matters. */
    public static String networkConfig(List<InterfaceSpec> interfaces) {
        Map<String, InterfaceSpec> byName = new TreeMap<>();
        interfaces.forEach(nic -> byName.put(nic.deviceId(), nic));
        StringBuilder yaml = new StringBuilder("version: 2\nethernets:\n");
        byName.values().forEach(nic -> describe(nic, yaml));
        return GuestData.encode(yaml.toString());
    }

    private static void describe(InterfaceSpec nic, StringBuilder yaml) {
        String mac = Macs.of(nic);
        String match = mac.isEmpty()
                ? "name: " + nic.deviceId()
                : "macaddress: " + (BASE_60.matcher(mac).matches() ? '"' + mac + '"' : mac);
        yaml.append("  %s:\n    match:\n      %s\n".formatted(nic.deviceId(), match));
        nic.staticAddress().ifPresent(address -> {
            yaml.append("    addresses:\n    - %s\n".formatted(address.address()));
            address.gateway()
                    .ifPresent(gateway -> yaml.append("    gateway%s: %s\n"
                            .formatted(gateway.contains(":") ? "6" : "4", gateway.split("/", -1)[0])));
        });
        boolean dhcp = nic.staticAddress().isEmpty();
        yaml.append("    dhcp4: %s\n    dhcp6: %s\n    dhcp-identifier: mac\n".formatted(dhcp, dhcp));
        List<String> servers =
                nic.staticAddress().map(StaticAddress::nameservers).orElse(List.of());
        if (!servers.isEmpty()) {
            yaml.append("    nameservers:\n      addresses:\n");
            servers.forEach(server -> yaml.append("      - %s\n".formatted(server)));
        }
    }
}
