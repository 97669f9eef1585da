/** Reads certificates and keys from PEM in every form that Go reads. */
@NullMarked
package dev.microvm.sdk.model.internal.support.tls;

import org.jspecify.annotations.NullMarked;
