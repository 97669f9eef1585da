/**
 * Reports each request that a client makes, for metrics and tracing. Begin at {@link CallListener}.
 *
 * <pre>{@code
 * CallListener metrics = call -> registry.timer(call.verb(), "ok", "" + call.succeeded()).record(call.duration());
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.model.call;

import org.jspecify.annotations.NullMarked;
