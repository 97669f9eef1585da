/** Finds the generated models and the CRDs that are generated with them. */
@NullMarked
package dev.microvm.sdk.model.internal.kubernetes.catalog;

import org.jspecify.annotations.NullMarked;
