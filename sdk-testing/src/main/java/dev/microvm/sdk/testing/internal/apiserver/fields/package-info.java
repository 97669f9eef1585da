/** Field ownership: {@code managedFields} and server-side apply. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.fields;

import org.jspecify.annotations.NullMarked;
