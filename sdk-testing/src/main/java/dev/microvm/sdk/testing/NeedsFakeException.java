package dev.microvm.sdk.testing;

/** Thrown when a test that runs on a real API server asks for a feature of the fake one. */
final class NeedsFakeException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    NeedsFakeException() {
        super(
                "This environment has a real API server, which has no faults, clock or log; kubeconfig() works with both");
    }
}
