/** Wording that several messages share. */
@NullMarked
package dev.microvm.sdk.model.internal.support.text;

import org.jspecify.annotations.NullMarked;
