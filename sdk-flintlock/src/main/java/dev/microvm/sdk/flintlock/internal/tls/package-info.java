/** Reads certificates and keys from PEM in every form that flintlock's Go client reads. */
@NullMarked
package dev.microvm.sdk.flintlock.internal.tls;

import org.jspecify.annotations.NullMarked;
