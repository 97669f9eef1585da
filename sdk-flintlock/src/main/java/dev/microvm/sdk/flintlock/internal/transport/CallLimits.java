package dev.microvm.sdk.flintlock.internal.transport;

import dev.microvm.sdk.model.internal.support.time.Backoff;
import java.time.Duration;

/**
 * The bounds on every call to a host.
 *
 * @param timeout the time for one call, with its retries
 */
public record CallLimits(Duration timeout, int maxAttempts, Backoff backoff, int maxReplyBytes) {}
