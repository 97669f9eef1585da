/**
 * The failures that every part of the SDK reports. Begin at {@link MicrovmException}.
 *
 * <p>All are unchecked. Branch on the type or on {@link MicrovmException#reason()}, never on the message.
 */
@NullMarked
package dev.microvm.sdk.model.error;

import org.jspecify.annotations.NullMarked;
