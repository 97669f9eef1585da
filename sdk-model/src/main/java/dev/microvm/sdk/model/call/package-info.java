/**
 * Reports each request that a client makes, for metrics and tracing. Begin at {@link CallListener}.
 *
 * <pre>{@code
 * CallListener timing = call -> log.info("{} took {}, ok: {}", call.verb(), call.duration(), call.succeeded());
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.model.call;

import org.jspecify.annotations.NullMarked;
