/** JSON patches and strategic merge patches. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.patch;

import org.jspecify.annotations.NullMarked;
