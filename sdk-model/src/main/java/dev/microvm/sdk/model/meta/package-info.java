/**
 * The parts that all kinds share. Begin at {@link dev.microvm.sdk.model.meta.ObjectMeta}.
 *
 * <pre>{@code
 * ObjectMeta metadata = ObjectMeta.builder().name("worker-0").namespace("lab").putLabel("tier", "edge").build();
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.model.meta;

import org.jspecify.annotations.NullMarked;
