/**
 * The unchecked exceptions that every client throws. Begin at {@link dev.microvm.sdk.model.error.MicrovmException}.
 *
 * <pre>{@code
 * try {
 *     client.clusters().apply(lab);
 * } catch (InvalidException e) {
 *     e.violations().forEach(violation -> System.err.println(violation.field() + ": " + violation.message()));
 * }
 * }</pre>
 *
 * <p>Branch on the type or on {@link dev.microvm.sdk.model.error.MicrovmException#reason()}, never on the text.
 */
@NullMarked
package dev.microvm.sdk.model.error;

import org.jspecify.annotations.NullMarked;
