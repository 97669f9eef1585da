/** The validator's built-in rules, and the run that applies them to a set of documents. */
@NullMarked
package dev.microvm.sdk.model.internal.validation;

import org.jspecify.annotations.NullMarked;
