/** Throwaway certificates for the fakes' TLS listeners and their clients. */
@NullMarked
package dev.microvm.sdk.testing.internal.tls;

import org.jspecify.annotations.NullMarked;
