/** What a flintlock host does with a spec, and how the provider talks to hosts. Begin at {@link HostRules}. */
@NullMarked
package dev.microvm.sdk.model.internal.flintlock;

import org.jspecify.annotations.NullMarked;
