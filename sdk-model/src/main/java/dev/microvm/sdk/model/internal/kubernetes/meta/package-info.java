/** Kubernetes' own rules for names, metadata and selectors, with the API server's messages. */
@NullMarked
package dev.microvm.sdk.model.internal.kubernetes.meta;

import org.jspecify.annotations.NullMarked;
