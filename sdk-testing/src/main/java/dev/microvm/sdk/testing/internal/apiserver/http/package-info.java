/** The fake API server's listener, on Netty. It knows HTTP and nothing of Kubernetes. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.http;

import org.jspecify.annotations.NullMarked;
