/** The way in which the provider's controller calls hosts. */
@NullMarked
package dev.microvm.sdk.testing.internal.provider;

import org.jspecify.annotations.NullMarked;
