/** The fake API server's URLs, parameters and media types. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.rest;

import org.jspecify.annotations.NullMarked;
