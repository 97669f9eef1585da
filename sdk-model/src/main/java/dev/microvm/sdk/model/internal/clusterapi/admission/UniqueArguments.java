package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Checks that argument names are unique. This is the only CEL rule of Cluster API that the bundled CRDs would miss,
 * since they hold no CEL.
 */
public final class UniqueArguments {
    private static final List<String> LISTS = List.of(
            "clusterConfiguration.apiServer.extraArgs",
            "clusterConfiguration.controllerManager.extraArgs",
            "clusterConfiguration.scheduler.extraArgs",
            "clusterConfiguration.etcd.local.extraArgs",
            "initConfiguration.nodeRegistration.kubeletExtraArgs",
            "joinConfiguration.nodeRegistration.kubeletExtraArgs");

    private UniqueArguments() {}

    /** Returns an error for each list of arguments in a v1beta2 kubeadm spec in which a name repeats. */
    public static List<FieldError> check(Tree object) {
        List<FieldError> errors = new ArrayList<>(0);
        if (!object.string("kind").startsWith("Kubeadm")) {
            return errors;
        }
        for (String keys : LISTS) {
            Field list = KubeadmField.SPEC.in(object).at(keys);
            List<String> names = list.items().stream()
                    .map(item -> item.child("name").string())
                    .toList();
            if (Set.copyOf(names).size() < names.size()) {
                String field = keys.substring(keys.lastIndexOf('.') + 1);
                errors.add(FieldError.invalid(list.path(), list.value(), field + " name must be unique"));
            }
        }
        return errors;
    }
}
