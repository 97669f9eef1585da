/** The fake API server's storage, which knows only keys, versions and watchers. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.store;

import org.jspecify.annotations.NullMarked;
