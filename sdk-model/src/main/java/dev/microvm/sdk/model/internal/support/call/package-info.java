/** What both clients do around a call. */
@NullMarked
package dev.microvm.sdk.model.internal.support.call;

import org.jspecify.annotations.NullMarked;
