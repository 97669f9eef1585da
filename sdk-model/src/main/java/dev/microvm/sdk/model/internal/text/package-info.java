/** Wording that several messages share. */
@NullMarked
package dev.microvm.sdk.model.internal.text;

import org.jspecify.annotations.NullMarked;
