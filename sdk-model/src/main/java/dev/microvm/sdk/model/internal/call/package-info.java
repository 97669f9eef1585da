/** What both clients do around a call. */
@NullMarked
package dev.microvm.sdk.model.internal.call;

import org.jspecify.annotations.NullMarked;
