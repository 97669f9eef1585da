package dev.microvm.sdk.model.host;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hypervisor that runs a microVM. The set is open. */
public final class VmProvider {
    /** Firecracker, the usual default of a host. It has neither macvtap nor virtiofs. */
    public static final VmProvider FIRECRACKER = new VmProvider("firecracker");

    /** Cloud Hypervisor. */
    public static final VmProvider CLOUD_HYPERVISOR = new VmProvider("cloudhypervisor");

    private final String value;

    private VmProvider(String value) {
        this.value = Objects.requireNonNull(value, "value");
    }

    /** Returns the value with this name, whether or not it has a constant. */
    public static VmProvider of(String value) {
        return new VmProvider(value);
    }

    /** Returns the name, such as {@code firecracker}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VmProvider that && value.equals(that.value);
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
