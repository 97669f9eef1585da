/** The generic handles, over the transport and the informers. */
@NullMarked
package dev.microvm.sdk.client.internal.rest;

import org.jspecify.annotations.NullMarked;
