package dev.microvm.sdk.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An API version of Cluster API's own kinds. Later releases of the SDK may add versions. */
public final class ClusterApiVersion {
    /** The version that Cluster API serves up to 1.15. The models follow release 1.10.5. */
    public static final ClusterApiVersion V1BETA1 = new ClusterApiVersion("v1beta1");

    /** The version that Cluster API serves from 1.11. The models follow release 1.14.0. */
    public static final ClusterApiVersion V1BETA2 = new ClusterApiVersion("v1beta2");

    private final String value;

    private ClusterApiVersion(String value) {
        this.value = value;
    }

    /** Returns the versions that the SDK supports, oldest first. */
    public static List<ClusterApiVersion> known() {
        return List.of(V1BETA1, V1BETA2);
    }

    /**
     * Returns the version with this name.
     *
     * @throws IllegalArgumentException if it is not one of {@link #known()}
     */
    public static ClusterApiVersion of(String value) {
        return known().stream()
                .filter(version -> version.value.equals(value))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("Cluster API version \"" + value + "\" is not one of " + known()));
    }

    /** Returns the name, such as {@code v1beta1}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClusterApiVersion that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value;
    }
}
