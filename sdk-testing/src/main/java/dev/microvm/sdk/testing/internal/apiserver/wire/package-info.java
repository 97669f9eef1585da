/** Requests, responses and failures of the Kubernetes API, free of any HTTP library. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.wire;

import org.jspecify.annotations.NullMarked;
