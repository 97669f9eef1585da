package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.AT_RISK;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.FAILS;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.HARMS_HOST;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** The rules for cloud-init's documents. No message quotes one. */
public final class MetadataRules {
    private static final String NOT_BASE64 = "must be base64, with padding";

    public static final HostRule MOUNTS = HostRule.of(
            "vendor-data-mounts",
            HARMS_HOST,
            "The `mounts` of `vendor-data` agree with the volumes' mount points.",
            vendorData(
                    data -> data.crashesDaemon() || data.loopsForEver(),
                    "mounts a volume's device elsewhere than at its mountPoint, or has an entry of mounts with one field,"
                            + " so the host would start no microVM any more; drop the volumes' mountPoint or those entries"));

    static final List<HostRule> RULES = List.of(
            HostRule.of("meta-data", REFUSED, "`meta-data` is a flat YAML map in base64.", MetadataRules::instanceData),
            HostRule.of(
                            "metadata-base64",
                            FAILS,
                            "On Cloud Hypervisor each of cloud-init's documents is in base64.",
                            MetadataRules::encoding)
                    .on(VmProvider.CLOUD_HYPERVISOR),
            MOUNTS,
            HostRule.of(
                    "vendor-data-form",
                    FAILS,
                    "Beside a mount point, `vendor-data` is a cloud-config that the host can read.",
                    vendorData(
                            VendorData::isUnreadable,
                            "must be a cloud-config in base64 whose commands are strings and whose users are plain maps,"
                                    + " since the host adds the volumes' mount points to it; use user-data for this")),
            HostRule.of(
                    "vendor-data-lost",
                    AT_RISK,
                    "Beside a mount point, `vendor-data` has only settings that the host knows.",
                    vendorData(
                            VendorData::losesSettings,
                            "has settings that the host drops when it adds the volumes' mount points; move them to user-data")));

    private MetadataRules() {}

    private static HostRule.Check vendorData(Predicate<VendorData> isWrong, String message) {
        return (spec, found) -> {
            if (isWrong.test(VendorData.of(spec, false))) {
                found.add("metadata." + GuestData.VENDOR_DATA, message);
            }
        };
    }

    /**
     * Checks that the documents are base64. Firecracker gets other text unchanged. With {@code addNetworkConfig} the
     * host replaces the network config, so that one is skipped.
     */
    private static void encoding(MicrovmSpec spec, HostRule.Breaches found) {
        for (String name : List.of(GuestData.USER_DATA, GuestData.VENDOR_DATA, GuestData.NETWORK_CONFIG)) {
            boolean replaced =
                    name.equals(GuestData.NETWORK_CONFIG) && spec.kernel().addNetworkConfig();
            if (!replaced
                    && GuestData.illegalByte(spec.metadata().getOrDefault(name, ""))
                            .isPresent()) {
                found.add("metadata." + name, NOT_BASE64);
            }
        }
    }

    private static void instanceData(MicrovmSpec spec, HostRule.Breaches found) {
        String encoded = spec.metadata().getOrDefault(GuestData.META_DATA, "");
        String field = "metadata." + GuestData.META_DATA;
        OptionalInt illegal = GuestData.illegalByte(encoded);
        if (illegal.isPresent()) {
            found.add(field, NOT_BASE64, DaemonText.META_DATA_NOT_BASE64 + illegal.getAsInt());
        } else if (GuestData.decode(encoded).flatMap(GuestData::flatMap).isEmpty()) {
            found.add(
                    field,
                    "must be YAML with only 'key: value' lines, nothing nested",
                    DaemonText.META_DATA_NOT_FLAT
                            + "error unmarshaling JSON: while decoding JSON: json: cannot unmarshal");
        }
    }
}
