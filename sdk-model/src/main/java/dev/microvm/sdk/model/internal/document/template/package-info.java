/** clusterctl's {@code ${VARIABLE}} substitution, and the files that give variables their values. */
@NullMarked
package dev.microvm.sdk.model.internal.document.template;

import org.jspecify.annotations.NullMarked;
