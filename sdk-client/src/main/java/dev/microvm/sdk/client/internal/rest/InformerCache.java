package dev.microvm.sdk.client.internal.rest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.watch.Groups;
import dev.microvm.sdk.client.internal.watch.Informer;
import dev.microvm.sdk.client.internal.watch.Informers;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.client.resource.WatchEvent;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Implements {@link Cache} on top of an informer. */
record InformerCache<T extends Resource>(ResourceType<T> type, Informers informers, Informer<T> informer)
        implements Cache<T> {
    @Override
    public Optional<T> find(String namespace, String name) {
        return informer.find(Scope.key(type.namespaced() ? namespace : "", requireNonNull(name, "name")));
    }

    @Override
    public List<T> list() {
        return informer.values();
    }

    @Override
    public Index<T> index(Function<? super T, ? extends Collection<String>> keys) {
        Groups<T> groups = new Groups<>(requireNonNull(keys, "keys"));
        informer.index(groups);
        return groups::get;
    }

    @Override
    public Index<T> indexByLabel(String key) {
        requireNonNull(key, "key");
        return index(object -> Stream.ofNullable(object.labels().get(key)).toList());
    }

    @Override
    public Index<T> indexByOwnerUid() {
        return index(object -> object.metadata().ownerReferences().stream()
                .flatMap(owner -> owner.uid().stream())
                .toList());
    }

    @Override
    public Watch subscribe(Consumer<? super WatchEvent<T>> listener) {
        requireNonNull(listener, "listener");
        return Subscription.joining(informer, informers.mailbox(), listener);
    }

    @Override
    public Optional<MicrovmException> failure() {
        return informer.failure();
    }

    @Override
    public void close() {
        informer.close();
    }
}
