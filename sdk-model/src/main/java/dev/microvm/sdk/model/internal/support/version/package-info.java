/** The check that the SDK's jars belong together. */
@NullMarked
package dev.microvm.sdk.model.internal.support.version;

import org.jspecify.annotations.NullMarked;
