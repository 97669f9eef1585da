package dev.microvm.sdk.model.validation;

/** How sure a finding is. Later releases of the SDK may add values. */
public final class Severity {
    /** It is certain to fail. */
    public static final Severity ERROR = new Severity("error");

    /** It depends on the hosts or on objects that were not given, or it works but not as it was meant. */
    public static final Severity WARNING = new Severity("warning");

    private final String value;

    private Severity(String value) {
        this.value = value;
    }

    /** Returns the name in lower case. */
    public String value() {
        return value;
    }

    @Override
    public String toString() {
        return value;
    }
}
