/** Makes the SDK's background threads, none of which keeps a JVM alive. */
@NullMarked
package dev.microvm.sdk.model.internal.support.threads;

import org.jspecify.annotations.NullMarked;
