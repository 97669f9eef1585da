package dev.microvm.sdk.client.internal.rest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.watch.Informer;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Page;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.Scale;
import dev.microvm.sdk.client.resource.WaitCondition;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.client.resource.WatchEvent;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.codec.TypeFields;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The handle on any kind.
 *
 * @param pinned whether the caller chose the namespace, so that objects may not name another
 * @param subresource what writes go to, or empty for the object itself
 */
record RestResources<T extends Resource>(
        Api api, ResourceType<T> type, Scope scope, boolean pinned, String subresource, Consumer<String> warnings)
        implements Resources<T> {
    private static final Backoff CONFLICT_BACKOFF = new Backoff(Duration.ofMillis(2), Duration.ofMillis(250));

    @Override
    public Resources<T> inNamespace(String namespace) {
        return new RestResources<>(api, type, scope.in(Scope.requireSegment(namespace)), true, subresource, warnings);
    }

    @Override
    public Resources<T> inAllNamespaces() {
        return new RestResources<>(api, type, scope.in(""), false, subresource, warnings);
    }

    @Override
    public Resources<T> withLabel(String key, String value) {
        if (!Names.qualifiedName(key).isEmpty() || !Names.labelValue(value).isEmpty()) {
            throw new IllegalArgumentException(
                    "No label can have the key \"" + key + "\" and the value \"" + value + '"');
        }
        return withLabelSelector(key + "=" + value);
    }

    @Override
    public Resources<T> withLabelSelector(String selector) {
        return new RestResources<>(
                api, type, scope.withLabels(requireNonNull(selector, "selector")), pinned, subresource, warnings);
    }

    @Override
    public Resources<T> withFieldSelector(String selector) {
        return new RestResources<>(
                api, type, scope.withFields(requireNonNull(selector, "selector")), pinned, subresource, warnings);
    }

    @Override
    public Resources<T> withWarningListener(Consumer<String> listener) {
        return new RestResources<>(api, type, scope, pinned, subresource, requireNonNull(listener, "listener"));
    }

    @Override
    public Resources<T> status() {
        return new RestResources<>(api, type, scope, pinned, "status", warnings);
    }

    @Override
    public T get(String name) {
        return type.fromTree(calls("").get(name));
    }

    @Override
    public Optional<T> find(String name) {
        return calls("").find(name).map(type::fromTree);
    }

    @Override
    public List<T> list() {
        return decode(Listing.all(api.transport(), scope, warnings));
    }

    @Override
    public Page<T> listPage(int limit) {
        return listPage(limit, "");
    }

    @Override
    public Page<T> listPage(int limit, String continueToken) {
        if (limit < 1) {
            throw new IllegalArgumentException("A page holds at least one object, not " + limit);
        }
        Listing page = Listing.page(api.transport(), scope, limit, continueToken, warnings);
        return Page.<T>builder()
                .items(decode(page))
                .continueToken(Optional.of(page.continueToken()).filter(token -> !token.isEmpty()))
                .build();
    }

    private List<T> decode(Listing listing) {
        return listing.items().stream().map(type::fromTree).toList();
    }

    @Override
    public T create(T object) {
        return create(object, WriteOptions.empty());
    }

    @Override
    public T create(T object, WriteOptions options) {
        requireWholeObject("create");
        return type.fromTree(callsFor(object).create(encode(object), options));
    }

    @Override
    public T update(T object) {
        return update(object, WriteOptions.empty());
    }

    @Override
    public T update(T object, WriteOptions options) {
        return type.fromTree(callsFor(object).update(encode(object), options));
    }

    @Override
    public T edit(String name, UnaryOperator<T> change) {
        return edit(name, change, WriteOptions.empty());
    }

    @Override
    public T edit(String name, UnaryOperator<T> change, WriteOptions options) {
        Deadline deadline = Deadline.after(api.transport().limits().requestTimeout());
        for (int attempt = 1; ; attempt++) {
            T before = get(name);
            T after = requireNonNull(change.apply(before), "The change returned null");
            if (!after.name().equals(name)
                    || !(after.namespace().isEmpty() || after.namespace().equals(before.namespace()))) {
                throw new IllegalArgumentException("An edit cannot rename or move " + scope.subject(name));
            }
            if (after.equals(before)) {
                return before;
            }
            // Even if the change built a new object, the update must conflict with any write since the read.
            Tree guarded =
                    encode(after).withAt(before.metadata().resourceVersion().orElse(""), "metadata", "resourceVersion");
            try {
                return type.fromTree(calls(subresource).update(guarded, options));
            } catch (ConflictException e) {
                if (deadline.hasPassed()) {
                    throw e;
                }
                Backoff.pause(CONFLICT_BACKOFF.after(attempt), "editing " + scope.subject(name));
            }
        }
    }

    @Override
    public T patch(String name, Patch patch) {
        return patch(name, patch, WriteOptions.empty());
    }

    @Override
    public T patch(String name, Patch patch, WriteOptions options) {
        return type.fromTree(calls(subresource).patch(name, patch, options));
    }

    @Override
    public T apply(T object) {
        return apply(object, WriteOptions.empty());
    }

    @Override
    public T apply(T object, WriteOptions options) {
        return type.fromTree(callsFor(object).apply(encode(object), options));
    }

    @Override
    public Scale getScale(String name) {
        return scaleOf(calls("scale").get(name));
    }

    @Override
    public Scale scale(String name, int replicas) {
        return scale(name, replicas, WriteOptions.empty());
    }

    @Override
    public Scale scale(String name, int replicas, WriteOptions options) {
        if (replicas < 0) {
            throw new IllegalArgumentException("Cannot scale " + scope.subject(name) + " to " + replicas + " replicas");
        }
        return scaleOf(calls("scale").patch(name, Patch.merge(Map.of("spec", Map.of("replicas", replicas))), options));
    }

    private static Scale scaleOf(Tree scale) {
        return Scale.builder()
                .desired((int) scale.integer("spec", "replicas").orElse(0))
                .current((int) scale.integer("status", "replicas").orElse(0))
                .build();
    }

    @Override
    public boolean delete(String name) {
        return delete(name, DeleteOptions.empty());
    }

    @Override
    public boolean delete(String name, DeleteOptions options) {
        requireWholeObject("delete");
        return calls("").delete(name, options);
    }

    @Override
    public Watch watch(Consumer<? super WatchEvent<T>> listener) {
        requireNonNull(listener, "listener");
        return Subscription.owning(
                api.informers().create(scope, warnings, type::fromTree),
                api.informers().mailbox(),
                listener);
    }

    @Override
    public Cache<T> cache() {
        Informer<T> informer = api.informers().create(scope, warnings, type::fromTree);
        informer.load();
        return new InformerCache<>(type, api.informers(), informer);
    }

    @Override
    public T await(String name, WaitCondition<? super T> condition, Duration timeout) {
        return new ObjectWait(api.informers(), scope, name).until(type, condition, timeout);
    }

    @Override
    public void awaitDeleted(String name, Duration timeout) {
        new ObjectWait(api.informers(), scope, name).untilDeleted(timeout);
    }

    private void requireWholeObject(String verb) {
        if (!subresource.isEmpty()) {
            throw new IllegalStateException("Cannot " + verb + " a " + type.kind() + " through its " + subresource);
        }
    }

    private Tree encode(T object) {
        return TypeFields.complete(Tree.from(object.toTree()), type.apiVersion(), type.kind());
    }

    private Calls calls(String part) {
        return new Calls(api, scope, part, warnings);
    }

    private Calls callsFor(T object) {
        String own = object.namespace();
        if (own.isEmpty() || !type.namespaced()) {
            return calls(subresource);
        }
        if (pinned && !own.equals(scope.namespace())) {
            throw new IllegalArgumentException(
                    scope.in(own).subject(object.name()) + " is not in this handle's namespace, " + scope.namespace());
        }
        return new Calls(api, scope.in(own), subresource, warnings);
    }

    @Override
    public String toString() {
        return "Resources[" + scope.subject() + "]";
    }
}
