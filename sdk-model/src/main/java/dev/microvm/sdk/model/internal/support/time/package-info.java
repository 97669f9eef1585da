/** Deadlines, back-off and the wording of durations, for both clients. */
@NullMarked
package dev.microvm.sdk.model.internal.support.time;

import org.jspecify.annotations.NullMarked;
