/**
 * Explains why a cluster makes no progress. Begin at {@link dev.microvm.sdk.client.diagnosis.Diagnosis}.
 *
 * <pre>{@code
 * Diagnosis diagnosis = cluster.diagnose();
 * if (diagnosis.stuck()) {
 *     Cause first = diagnosis.causes().get(0);
 *     log.warn("{}: {} {}", first.code(), first.summary(), first.nextStep());
 * }
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.client.diagnosis;

import org.jspecify.annotations.NullMarked;
