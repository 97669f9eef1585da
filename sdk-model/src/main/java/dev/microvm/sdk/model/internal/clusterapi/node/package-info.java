/** The conditions for a running microVM to become a Ready Node. The validator and the simulation share them. */
@NullMarked
package dev.microvm.sdk.model.internal.clusterapi.node;

import org.jspecify.annotations.NullMarked;
