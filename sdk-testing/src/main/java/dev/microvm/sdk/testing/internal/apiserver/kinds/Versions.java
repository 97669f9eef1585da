package dev.microvm.sdk.testing.internal.apiserver.kinds;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The order of API versions. */
public final class Versions {
    private static final Pattern FORM = Pattern.compile("v(\\d{1,6})(?:(alpha|beta)(\\d{1,6}))?");

    /** Stable before beta before alpha, then higher numbers first; other names last, alphabetically. */
    public static final Comparator<String> PREFERRED_FIRST =
            Comparator.comparingLong((String version) -> -rank(version)).thenComparing(Comparator.naturalOrder());

    private Versions() {}

    private static long rank(String version) {
        Matcher parts = FORM.matcher(version);
        if (!parts.matches()) {
            return 0;
        }
        long maturity = parts.group(2) == null ? 3 : parts.group(2).equals("beta") ? 2 : 1;
        return maturity << 40
                | Long.parseLong(parts.group(1)) << 20
                | (parts.group(3) == null ? 0 : Long.parseLong(parts.group(3)));
    }
}
