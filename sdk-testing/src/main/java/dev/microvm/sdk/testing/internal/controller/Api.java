package dev.microvm.sdk.testing.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;

/** The controllers' access to the API server. What a write returns goes straight into the cache. */
public final class Api {
    private final Map<Kind, ResourceType<Unstructured>> types = new EnumMap<>(Kind.class);
    private final Gateway server;
    private final ObjectCache store = new ObjectCache();
    private final Layout layout;
    private final InstantSource clock;
    private final Timers timers;
    private long writes;

    public Api(Gateway server, Layout layout, InstantSource clock) {
        this.server = server;
        this.layout = layout;
        this.clock = clock;
        this.timers = new Timers(clock);
        for (Kind kind : Kind.values()) {
            types.put(kind, kind.type(layout));
        }
    }

    public ObjectCache store() {
        return store;
    }

    public Layout layout() {
        return layout;
    }

    public Timers timers() {
        return timers;
    }

    /** Returns the time as objects hold it, in whole seconds. */
    public Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    /** Creates an object in the namespace of its owner. */
    public CapiObject create(Kind kind, String name, Tree content, CapiObject owner, OwnerRole ownership) {
        Tree metadata = content.tree("metadata").toBuilder()
                .put("name", name)
                .put("namespace", owner.namespace())
                .put("ownerReferences", List.of(ownership.reference(owner)))
                .build();
        Tree object = Tree.of("apiVersion", kind.apiVersion(layout), "kind", kind.kind()).toBuilder()
                .putAll(content)
                .put("metadata", metadata)
                .build();
        return stored(server.create(type(kind), object));
    }

    /** Asks for an object to be deleted, unless that has been done. */
    public void delete(CapiObject object) {
        if (!object.isDeleting()) {
            server.delete(type(object), object);
            writes++;
            refresh(Key.of(object));
        }
    }

    public Draft edit(CapiObject object) {
        return new Draft(this, object);
    }

    CapiObject patch(CapiObject object, Tree changes) {
        return stored(server.patch(type(object), object, false, changes));
    }

    CapiObject patchStatus(CapiObject object, Tree changes) {
        return stored(server.patch(type(object), object, true, changes));
    }

    /** Reads one object again, and tells whether the cache was stale. */
    public boolean refresh(Key key) {
        Optional<CapiObject> known = store.find(key);
        server.find(type(key.kind()), key.namespace(), key.name())
                .ifPresentOrElse(found -> store.put(new CapiObject(found)), () -> known.ifPresent(store::forget));
        return !store.find(key).equals(known);
    }

    /** Reads everything again, so that the cache is no older than this call. */
    void refreshAll() {
        for (Kind kind : Kind.values()) {
            refresh(kind);
        }
    }

    void refresh(Kind kind) {
        Set<Key> missing = new HashSet<>(store.keys());
        missing.removeIf(key -> key.kind() != kind);
        for (Tree found : server.list(type(kind))) {
            CapiObject object = new CapiObject(found);
            missing.remove(Key.of(object));
            store.put(object);
        }
        missing.forEach(key -> store.find(key).ifPresent(store::forget));
    }

    /** Keeps the cached objects of a kind current, by tasks that it gives to the engine. */
    Runnable watch(Kind kind, Executor engine) {
        return server.watch(type(kind), engine, new Gateway.Listener() {
            @Override
            public void changed(Tree object, boolean deleted) {
                if (deleted) {
                    store.deleted(new CapiObject(object));
                } else {
                    store.put(new CapiObject(object));
                }
            }

            @Override
            public void missedChanges() {
                refresh(kind);
            }
        });
    }

    /** Counts a write to a host, so that a pass which only did that is not taken for an idle one. */
    public void countWrite() {
        writes++;
    }

    long writes() {
        return writes;
    }

    private ResourceType<Unstructured> type(Kind kind) {
        return requireNonNull(types.get(kind));
    }

    private ResourceType<Unstructured> type(CapiObject object) {
        return type(Key.of(object).kind());
    }

    private CapiObject stored(Tree reply) {
        writes++;
        CapiObject object = new CapiObject(reply);
        store.put(object);
        return object;
    }
}
