/** The fake API server without its listener: routes, then verbs, then a store, with controllers behind them. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver;

import org.jspecify.annotations.NullMarked;
