package dev.microvm.sdk.client.internal.rest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.watch.Informer;
import dev.microvm.sdk.client.internal.watch.Mailbox;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.client.resource.WatchEvent;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A caller's listener on an informer. */
final class Subscription<T extends Resource> implements Watch, Informer.Observer<T> {
    /** Beyond this many undelivered events the informer stops reading, so that a slow listener cannot fill the heap. */
    private static final int MAX_QUEUED_EVENTS = 10_000;

    private final Informer<T> informer;
    private final boolean ownsInformer;
    private final Mailbox mailbox;
    private final Consumer<? super WatchEvent<T>> listener;

    private Subscription(
            Informer<T> informer, boolean ownsInformer, Mailbox mailbox, Consumer<? super WatchEvent<T>> listener) {
        this.informer = informer;
        this.ownsInformer = ownsInformer;
        this.mailbox = mailbox;
        this.listener = listener;
    }

    /** Takes over an informer that has not started, and returns once the listener has heard of its first list. */
    static <T extends Resource> Watch owning(
            Informer<T> informer, Mailbox mailbox, Consumer<? super WatchEvent<T>> listener) {
        Subscription<T> subscription = new Subscription<>(informer, true, mailbox, listener);
        informer.follow(subscription);
        try {
            informer.load();
            mailbox.awaitBacklog(0);
            return subscription;
        } catch (RuntimeException e) {
            subscription.close();
            throw e;
        }
    }

    /** Joins a cache's informer, and tells the listener on this thread of the objects that it holds. */
    static <T extends Resource> Watch joining(
            Informer<T> informer, Mailbox mailbox, Consumer<? super WatchEvent<T>> listener) {
        Subscription<T> subscription = new Subscription<>(informer, false, mailbox, listener);
        mailbox.deliverHere(() -> informer.follow(subscription));
        return subscription;
    }

    @Override
    public void changed(String key, @Nullable T before, @Nullable T after) {
        WatchEvent<T> event = after == null
                ? WatchEvent.ofDeleted(requireNonNull(before))
                : before == null ? WatchEvent.ofAdded(after) : WatchEvent.ofModified(before, after);
        mailbox.post(() -> listener.accept(event));
    }

    @Override
    public void advanced() {
        mailbox.awaitBacklog(MAX_QUEUED_EVENTS);
    }

    @Override
    public void closed() {
        mailbox.close();
    }

    @Override
    public Optional<MicrovmException> failure() {
        return informer.failure();
    }

    @Override
    public void close() {
        if (ownsInformer) {
            informer.close();
        }
        informer.remove(this);
        mailbox.close();
    }
}
