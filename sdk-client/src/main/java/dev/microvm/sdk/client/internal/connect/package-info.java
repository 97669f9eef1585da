/** Finds an API server and the credentials for it, and keeps them fresh. */
@NullMarked
package dev.microvm.sdk.client.internal.connect;

import org.jspecify.annotations.NullMarked;
