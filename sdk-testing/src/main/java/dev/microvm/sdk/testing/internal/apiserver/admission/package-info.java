/** The fake API server's admission chain. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.admission;

import org.jspecify.annotations.NullMarked;
