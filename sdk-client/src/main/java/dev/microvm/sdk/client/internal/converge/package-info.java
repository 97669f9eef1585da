/** Brings a cluster's objects to a goal, or takes them away, one safe step at a time. */
@NullMarked
package dev.microvm.sdk.client.internal.converge;

import org.jspecify.annotations.NullMarked;
