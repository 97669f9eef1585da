/**
 * Predicts how cloud-init, kubeadm, the kubelet and the control plane handle a node's settings. Begin at {@link
 * dev.microvm.sdk.model.internal.clusterapi.guest.GuestRules}, which both the validator and the simulation use.
 */
@NullMarked
package dev.microvm.sdk.model.internal.clusterapi.guest;

import org.jspecify.annotations.NullMarked;
