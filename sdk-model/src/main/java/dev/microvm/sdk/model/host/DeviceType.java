package dev.microvm.sdk.model.host;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The kind of device on the host behind a network interface. The set is open. */
public final class DeviceType {
    /** A TAP device on one of the host's bridges. */
    public static final DeviceType TAP = new DeviceType("tap");

    /** A macvtap device on the host's parent interface. Only Cloud Hypervisor can use one. */
    public static final DeviceType MACVTAP = new DeviceType("macvtap");

    private final String value;

    private DeviceType(String value) {
        this.value = Objects.requireNonNull(value, "value");
    }

    /** Returns the value with this name, whether or not it has a constant. */
    public static DeviceType of(String value) {
        return new DeviceType(value);
    }

    /** Returns the name, such as {@code tap}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceType that && value.equals(that.value);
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
