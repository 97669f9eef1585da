/** Replays recorded answers of a real flintlockd. The recordings are not in this repository, so a check runs this. */
@NullMarked
package dev.microvm.sdk.testing.flintlock.replay;

import org.jspecify.annotations.NullMarked;
