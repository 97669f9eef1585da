/** What the generated models use to turn themselves into trees and back without loss. */
@NullMarked
package dev.microvm.sdk.model.internal.kubernetes.codec;

import org.jspecify.annotations.NullMarked;
