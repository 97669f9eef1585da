package dev.microvm.sdk.testing.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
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

/** The controllers' way to the API server. What a write returns goes straight into the store. */
public final class Api {
    private final Map<Kind, Resources<Unstructured>> handles = new EnumMap<>(Kind.class);
    private final ObjectCache store = new ObjectCache();
    private final Layout layout;
    private final InstantSource clock;
    private final Timers timers;
    private long writes;

    public Api(MicrovmClient client, Layout layout, InstantSource clock) {
        this.layout = layout;
        this.clock = clock;
        this.timers = new Timers(clock);
        for (Kind kind : Kind.values()) {
            handles.put(kind, client.resources(kind.type(layout)).withWarningListener(warning -> {}));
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
        return stored(handle(kind).create(Unstructured.fromTree(object)));
    }

    /** Asks for an object to be deleted, unless that has been done. */
    public void delete(CapiObject object) {
        if (!object.isDeleting()) {
            handle(object)
                    .delete(
                            object.name(),
                            DeleteOptions.builder().uid(object.uid()).build());
            writes++;
            refresh(Key.of(object));
        }
    }

    public Draft edit(CapiObject object) {
        return new Draft(this, object);
    }

    CapiObject patch(CapiObject object, Tree changes) {
        return stored(handle(object).patch(object.name(), Patch.merge(changes)));
    }

    CapiObject patchStatus(CapiObject object, Tree changes) {
        return stored(handle(object).status().patch(object.name(), Patch.merge(changes)));
    }

    /** Reads one object again, and tells whether the store was behind. */
    public boolean refresh(Key key) {
        Optional<CapiObject> known = store.find(key);
        handle(key.kind())
                .inNamespace(key.namespace())
                .find(key.name())
                .ifPresentOrElse(found -> store.put(CapiObject.of(found)), () -> known.ifPresent(store::forget));
        return !store.find(key).equals(known);
    }

    /** Reads everything again, so that the store is no older than this call. */
    void refreshAll() {
        Set<Key> missing = new HashSet<>(store.keys());
        for (Kind kind : Kind.values()) {
            for (Unstructured found : handle(kind).inAllNamespaces().list()) {
                CapiObject object = CapiObject.of(found);
                missing.remove(Key.of(object));
                store.put(object);
            }
        }
        missing.forEach(key -> store.find(key).ifPresent(store::forget));
    }

    /** Counts a write to a host, so that a pass which only did that is not taken for an idle one. */
    public void countWrite() {
        writes++;
    }

    long writes() {
        return writes;
    }

    Resources<Unstructured> handle(Kind kind) {
        return requireNonNull(handles.get(kind));
    }

    private Resources<Unstructured> handle(CapiObject object) {
        return handle(Key.of(object).kind()).inNamespace(object.namespace());
    }

    private CapiObject stored(Unstructured reply) {
        writes++;
        CapiObject object = CapiObject.of(reply);
        store.put(object);
        return object;
    }
}
