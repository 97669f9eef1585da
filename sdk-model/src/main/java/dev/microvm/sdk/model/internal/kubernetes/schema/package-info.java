/** The schema engine: it prunes, defaults and validates objects as the API server does. Begin at {@link KindSchema}. */
@NullMarked
package dev.microvm.sdk.model.internal.kubernetes.schema;

import org.jspecify.annotations.NullMarked;
