/** The kubeconfigs that the fakes hand out. */
@NullMarked
package dev.microvm.sdk.testing.internal.kubeconfig;

import org.jspecify.annotations.NullMarked;
