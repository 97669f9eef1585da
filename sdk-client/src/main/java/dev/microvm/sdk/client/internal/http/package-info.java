/** Sends requests to the API server: deadlines, retries, and failures turned into typed exceptions. */
@NullMarked
package dev.microvm.sdk.client.internal.http;

import org.jspecify.annotations.NullMarked;
