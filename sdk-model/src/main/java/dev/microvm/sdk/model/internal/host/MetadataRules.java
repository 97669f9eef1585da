package dev.microvm.sdk.model.internal.host;

import static dev.microvm.sdk.model.internal.host.HostRule.Effect.BROKEN_GUEST;
import static dev.microvm.sdk.model.internal.host.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.List;
import java.util.OptionalInt;

/** The rules for cloud-init's documents. No message quotes one. */
final class MetadataRules {
    private static final String NOT_BASE64 = "must be base64, with padding";

    static final List<HostRule> RULES = List.of(
            HostRule.of("meta-data", REFUSED, "`meta-data` is a flat YAML map in base64.", MetadataRules::instanceData),
            HostRule.of(
                    "metadata-base64",
                    BROKEN_GUEST,
                    "Every metadata value is in base64.",
                    (spec, found) -> spec.metadata().forEach((name, value) -> {
                        if (!name.equals(GuestData.META_DATA)
                                && GuestData.illegalByte(value).isPresent()) {
                            found.add("metadata." + name, NOT_BASE64);
                        }
                    })));

    private MetadataRules() {}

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
                    DaemonText.META_DATA_NOT_FLAT + "yaml: unmarshal errors: cannot unmarshal into map[string]string");
        }
    }
}
