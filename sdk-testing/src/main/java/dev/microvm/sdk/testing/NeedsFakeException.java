package dev.microvm.sdk.testing;

/** Says that a test asked a real API server for what only the fake has. */
final class NeedsFakeException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    NeedsFakeException() {
        super(
                "This environment has a real API server, which has no faults, clock or log; kubeconfig() works with both");
    }
}
