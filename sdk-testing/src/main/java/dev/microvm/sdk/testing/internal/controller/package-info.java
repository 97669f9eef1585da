/** The machinery under the simulated controllers: a mirror of the server, a work queue, and edits that write only what changed. */
@NullMarked
package dev.microvm.sdk.testing.internal.controller;

import org.jspecify.annotations.NullMarked;
