/**
 * What cloud-init, kubeadm, the kubelet and the control plane make of a node's settings. Begin at {@link
 * dev.microvm.sdk.model.internal.clusterapi.guest.GuestRules}, by which the validator and the simulation both judge.
 */
@NullMarked
package dev.microvm.sdk.model.internal.clusterapi.guest;

import org.jspecify.annotations.NullMarked;
