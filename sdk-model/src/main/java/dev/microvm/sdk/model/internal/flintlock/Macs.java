package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.HexFormat;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** MAC addresses. The daemon accepts many more formats than a hypervisor does, and never generates an address. */
public final class Macs {
    private static final int OCTETS = 6;
    private static final HexFormat WITH_COLONS = HexFormat.ofDelimiter(":");
    private static final Pattern SIX_PAIRS = Pattern.compile("\\p{XDigit}{2}(?::\\p{XDigit}{2}){5}");
    private static final Pattern GROUPS =
            Pattern.compile("\\p{XDigit}{2}([:-]?)\\p{XDigit}{2}(?:\\1\\p{XDigit}{2}){4,18}"
                    + "|\\p{XDigit}{4}(?:\\.\\p{XDigit}{4}){2,9}");

    private Macs() {}

    /** Returns a unicast address from the range that is set aside for local use, in lower case. */
    public static String random(RandomGenerator random) {
        byte[] octets = new byte[OCTETS];
        random.nextBytes(octets);
        octets[0] = (byte) ((octets[0] | 0x02) & ~0x01);
        return WITH_COLONS.formatHex(octets);
    }

    /** Returns a spec in which each interface that had no address has a random one. */
    public static MicrovmSpec fillIn(MicrovmSpec spec, RandomGenerator random) {
        return spec.withNetworkInterfaces(spec.networkInterfaces().stream()
                .map(nic -> of(nic).isEmpty() ? nic.withGuestMac(random(random)) : nic)
                .toList());
    }

    /** Returns an interface's address, or an empty string: the daemon does not tell an empty one from none. */
    public static String of(InterfaceSpec nic) {
        return nic.guestMac().orElse("");
    }

    /** Rewrites an address of six octets in the only form that hypervisors take, and leaves other text as it is. */
    public static String withColons(String mac) {
        return isWellFormed(mac) && !isSixPairs(mac) && digits(mac).length() == 2 * OCTETS
                ? WITH_COLONS.formatHex(HexFormat.of().parseHex(digits(mac)))
                : mac;
    }

    /** Returns the address's hex digits in lower case, which are the same in all of its formats. */
    public static String digits(String mac) {
        return mac.replaceAll("[:.-]", "").toLowerCase(Locale.ROOT);
    }

    /** Tells whether the daemon accepts an address, which must have 6, 8 or 20 octets. */
    static boolean isWellFormed(String mac) {
        int octets = digits(mac).length() / 2;
        return GROUPS.matcher(mac).matches() && (octets == OCTETS || octets == 8 || octets == 20);
    }

    static boolean isSixPairs(String mac) {
        return SIX_PAIRS.matcher(mac).matches();
    }

    static boolean isMulticast(String mac) {
        return isWellFormed(mac) && (HexFormat.fromHexDigits(mac, 0, 2) & 0x01) != 0;
    }
}
