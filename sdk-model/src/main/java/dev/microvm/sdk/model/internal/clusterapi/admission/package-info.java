/**
 * The defaults and refusals of the provider's and Cluster API's webhooks, with their exact messages.
 *
 * <p>A v1beta1 object is validated as Cluster API 1.10 would validate it, and a v1beta2 object as 1.14 would. The
 * provider's webhooks for MicrovmMachine are absent, because as released they never match a request.
 */
@NullMarked
package dev.microvm.sdk.model.internal.clusterapi.admission;

import org.jspecify.annotations.NullMarked;
