/** The fields, defaults and commonest rules of the built-in kinds that the server only stores. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.models;

import org.jspecify.annotations.NullMarked;
