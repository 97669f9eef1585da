/** What a control plane does by itself after a write: it establishes CRDs, collects garbage and empties namespaces. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.controllers;

import org.jspecify.annotations.NullMarked;
