package dev.microvm.sdk.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A release of the microVM provider. All serve {@code v1alpha1}, yet their fields differ, and an API server drops the
 * fields that its release lacks. Releases compare from oldest to newest.
 */
public final class ProviderRelease implements Comparable<ProviderRelease> {
    /** The oldest release that the SDK knows. */
    public static final ProviderRelease V0_4_0 = new ProviderRelease(4, 0);

    /** Removes a machine's {@code failureDomain}, and puts the host into provider ids. */
    public static final ProviderRelease V0_5_0 = new ProviderRelease(5, 0);

    /** Has the fields of v0.5.0. */
    public static final ProviderRelease V0_5_1 = new ProviderRelease(5, 1);

    /** Adds tokens and TLS, replaces {@code sshPublicKey} with {@code sshPublicKeys}, removes {@code mountPoint}. */
    public static final ProviderRelease V0_6_0 = new ProviderRelease(6, 0);

    /** Has the fields of v0.6.0. */
    public static final ProviderRelease V0_7_0 = new ProviderRelease(7, 0);

    /** Adds a machine's {@code labels}, and brings {@code mountPoint} back. */
    public static final ProviderRelease V0_8_0 = new ProviderRelease(8, 0);

    /** Adds a machine's {@code provider}. */
    public static final ProviderRelease V0_9_0 = new ProviderRelease(9, 0);

    /** Adds {@code virtiofsPath}. */
    public static final ProviderRelease V0_10_0 = new ProviderRelease(10, 0);

    /** Has the fields of v0.10.0. The validator and the fakes use this one unless told otherwise. */
    public static final ProviderRelease V0_10_1 = new ProviderRelease(10, 1);

    private final int minor;
    private final int patch;

    private ProviderRelease(int minor, int patch) {
        this.minor = minor;
        this.patch = patch;
    }

    /** Returns the releases whose schemas the SDK has, oldest first. */
    public static List<ProviderRelease> known() {
        return List.of(V0_4_0, V0_5_0, V0_5_1, V0_6_0, V0_7_0, V0_8_0, V0_9_0, V0_10_0, V0_10_1);
    }

    /**
     * Returns the release with this tag, which may lack its leading {@code v}.
     *
     * @throws IllegalArgumentException if it is not one of {@link #known()}
     */
    public static ProviderRelease of(String tag) {
        String wanted = tag.startsWith("v") ? tag : "v" + tag;
        return known().stream()
                .filter(release -> release.value().equals(wanted))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("Provider release \"" + tag + "\" is not one of " + known()));
    }

    /** Returns the tag, such as {@code v0.10.1}. */
    public String value() {
        return "v0." + minor + "." + patch;
    }

    @Override
    public int compareTo(ProviderRelease other) {
        return minor != other.minor ? Integer.compare(minor, other.minor) : Integer.compare(patch, other.patch);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProviderRelease that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * minor + patch;
    }

    @Override
    public String toString() {
        return value();
    }
}
