/** The columns in which kubectl prints objects. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.table;

import org.jspecify.annotations.NullMarked;
