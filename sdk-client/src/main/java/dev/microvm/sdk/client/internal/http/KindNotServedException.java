package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.error.NotFoundException;

/** A 404 that names no object. The object may still exist in another API version. */
public final class KindNotServedException extends NotFoundException {
    private static final long serialVersionUID = 1L;

    KindNotServedException(String message) {
        super(message);
    }
}
