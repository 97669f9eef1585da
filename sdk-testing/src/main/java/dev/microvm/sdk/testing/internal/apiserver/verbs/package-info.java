/** What each verb does to the store, as lists of named steps. Nothing here knows HTTP. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.verbs;

import org.jspecify.annotations.NullMarked;
