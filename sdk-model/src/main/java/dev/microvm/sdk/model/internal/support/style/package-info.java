/** The conventions that every Immutables type of the SDK follows. */
@NullMarked
package dev.microvm.sdk.model.internal.support.style;

import org.jspecify.annotations.NullMarked;
