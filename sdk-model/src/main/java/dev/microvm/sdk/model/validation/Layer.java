package dev.microvm.sdk.model.validation;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The stage at which an invalid object would fail if it were applied. Later releases of the SDK may add values. */
public final class Layer {
    /** The text cannot be read. */
    public static final Layer SYNTAX = new Layer("syntax");

    /** The API server refuses the object under strict field validation. */
    public static final Layer SCHEMA = new Layer("schema");

    /** A webhook of the provider or of Cluster API refuses the object. */
    public static final Layer ADMISSION = new Layer("admission");

    /** A flintlock host cannot be reached, refuses the microVM, or fails to run it. */
    public static final Layer HOST = new Layer("host");

    /** The microVM starts, but cloud-init, kubeadm, the kubelet or the control plane fails on its settings. */
    public static final Layer GUEST = new Layer("guest");

    /** Each object is accepted, but together they do not form a working cluster. */
    public static final Layer CLUSTER = new Layer("cluster");

    private final String value;

    private Layer(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the layer with this name. */
    public static Layer of(String value) {
        return new Layer(value);
    }

    /** Returns the name in lower case. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layer that && value.equals(that.value);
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
