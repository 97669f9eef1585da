package dev.microvm.sdk.client.internal.rest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.watch.Informer;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.client.resource.WatchEvent;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Optional;
import java.util.function.Consumer;

/** A caller's listener on an informer. */
record Subscription(Informer<?> informer, Runnable onClose) implements Watch {
    static <T extends Resource> Informer.Observer<T> observer(Consumer<? super WatchEvent<T>> listener) {
        requireNonNull(listener, "listener");
        return (key, before, after) -> {
            if (after == null) {
                listener.accept(WatchEvent.ofDeleted(requireNonNull(before)));
            } else {
                listener.accept(before == null ? WatchEvent.ofAdded(after) : WatchEvent.ofModified(before, after));
            }
        };
    }

    @Override
    public Optional<MicrovmException> failure() {
        return informer.failure();
    }

    @Override
    public void close() {
        onClose.run();
    }
}
