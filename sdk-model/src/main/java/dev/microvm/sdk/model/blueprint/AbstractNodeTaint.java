package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** Keeps Pods off a Node unless they tolerate it. */
@Value.Immutable
@ValueStyle
abstract class AbstractNodeTaint {

    /** Returns a taint. Its value may be empty. */
    public static NodeTaint of(String key, String value, String effect) {
        return NodeTaint.builder().key(key).value(value).effect(effect).build();
    }

    /** Returns the taint's key, which tolerations match. */
    public abstract String key();

    /** Returns the taint's value, which tolerations may also match. The default is empty. */
    @Value.Default
    public String value() {
        return "";
    }

    /** Returns {@code NoSchedule}, {@code PreferNoSchedule} or {@code NoExecute}. */
    public abstract String effect();

    /** Returns the taint as kubectl writes it, as in {@code gpu=true:NoSchedule}. */
    @Override
    public String toString() {
        return key() + (value().isEmpty() ? "" : "=" + value()) + ":" + effect();
    }
}
