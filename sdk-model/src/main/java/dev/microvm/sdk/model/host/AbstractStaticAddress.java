package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** The fixed address of an interface. */
@Value.Immutable
@ValueStyle
abstract class AbstractStaticAddress {
    /** Returns an address with no gateway and no name servers. */
    public static StaticAddress of(String address) {
        return StaticAddress.builder().address(address).build();
    }

    /** Returns the address with its prefix length, as in {@code 192.0.2.7/24}. */
    public abstract String address();

    /** Returns the default gateway. Hosts want a prefix length here too, as in {@code 192.0.2.1/24}. */
    public abstract Optional<String> gateway();

    /** Returns the addresses of the name servers, without a prefix length. */
    public abstract List<String> nameservers();
}
