package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Reaches any API server, through a client. */
record ClientGateway(MicrovmClient client) implements Gateway {
    @Override
    public List<String> versions(String group) {
        return client.discovery().versions(group);
    }

    @Override
    public Optional<Tree> find(ResourceType<Unstructured> type, String namespace, String name) {
        return handle(type).inNamespace(namespace).find(name).map(ClientGateway::tree);
    }

    @Override
    public List<Tree> list(ResourceType<Unstructured> type) {
        return handle(type).inAllNamespaces().list().stream()
                .map(ClientGateway::tree)
                .toList();
    }

    @Override
    public Tree create(ResourceType<Unstructured> type, Tree object) {
        return tree(handle(type).create(Unstructured.fromTree(object)));
    }

    @Override
    public void install(ResourceType<Unstructured> type, Tree object) {
        patch(type, new CapiObject(create(type, object)), true, Tree.of("status", object.tree("status")));
    }

    @Override
    public Tree patch(ResourceType<Unstructured> type, CapiObject object, boolean status, Tree changes) {
        Resources<Unstructured> handle = beside(type, object);
        return tree((status ? handle.status() : handle).patch(object.name(), Patch.merge(changes)));
    }

    @Override
    public void delete(ResourceType<Unstructured> type, CapiObject object) {
        beside(type, object)
                .delete(object.name(), DeleteOptions.builder().uid(object.uid()).build());
    }

    @Override
    public Runnable watch(ResourceType<Unstructured> type, Executor executor, Listener listener) {
        return handle(type)
                .inAllNamespaces()
                .watch(event -> executor.execute(() -> listener.changed(tree(event.object()), event.deleted())))::close;
    }

    private Resources<Unstructured> beside(ResourceType<Unstructured> type, CapiObject object) {
        return handle(type).inNamespace(object.namespace());
    }

    private Resources<Unstructured> handle(ResourceType<Unstructured> type) {
        return client.resources(type).withWarningListener(warning -> {});
    }

    private static Tree tree(Unstructured object) {
        return Tree.from(object.toTree());
    }
}
