package dev.microvm.sdk.testing.internal.apiserver.admission;

/** Whether a request's webhooks can be called, and what happens if not. */
public enum Reach {
    REACHABLE,
    /** The write goes ahead without them. */
    FAILS_OPEN,
    /** The write fails, since nothing listens. */
    REFUSED,
    /** The write fails, since their Service is missing. */
    NO_SERVICE
}
