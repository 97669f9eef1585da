/** The kinds that the fake API server serves, and what is special to each. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.kinds;

import org.jspecify.annotations.NullMarked;
