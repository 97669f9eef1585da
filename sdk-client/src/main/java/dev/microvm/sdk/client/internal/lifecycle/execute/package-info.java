/** All the writes of an apply or an upgrade, each made in the caller's turn and with a precondition. */
@NullMarked
package dev.microvm.sdk.client.internal.lifecycle.execute;

import org.jspecify.annotations.NullMarked;
