/**
 * Reports offline what would go wrong with an object, a blueprint or a set of files. Begin at {@link Validator}.
 *
 * <pre>{@code
 * Report report = Validator.create().validate(Manifests.read(Path.of("cluster.yaml")));
 * report.findings().forEach(System.out::println);
 * report.throwIfErrors();
 * }</pre>
 *
 * <p>Validators, reports and findings are immutable and may be shared between threads.
 */
@NullMarked
package dev.microvm.sdk.model.validation;

import org.jspecify.annotations.NullMarked;
