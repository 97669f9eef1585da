/** Kubernetes' own rules for names, metadata and selectors, in the API server's words. */
@NullMarked
package dev.microvm.sdk.model.internal.kubernetes.meta;

import org.jspecify.annotations.NullMarked;
