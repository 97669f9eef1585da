package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The rules for a kubeadm spec. The real errors show a whole file or user; these do not, since it may hold a secret. */
final class KubeadmRules {
    static final List<AdmissionRule> RULES = List.of(
            rule(
                    "kubeadm-files",
                    "Each file of a kubeadm spec has its own path and one source.",
                    "keep only one",
                    KubeadmRules::files),
            rule(
                    "kubeadm-users",
                    "Each user of a kubeadm spec has at most one source for its password.",
                    "keep only one",
                    KubeadmRules::users),
            rule(
                    "discovery-user",
                    "The user of a discovery kubeconfig has either `authProvider` or `exec`.",
                    "give exactly one of the two",
                    KubeadmRules::discoveryUser),
            rule(
                    "disk-layout",
                    "The partitions of a disk add up to at most 100 percent.",
                    "make them smaller",
                    KubeadmRules::diskLayouts));

    private KubeadmRules() {}

    private static AdmissionRule rule(
            String id, String summary, String advice, BiConsumer<Request, List<FieldError>> check) {
        return new AdmissionRule(id, summary, advice, Set.of(CONTROL_PLANE, CONFIG, CONFIG_TEMPLATE), check);
    }

    private static Field at(Request request, String keys) {
        return KubeadmField.SPEC.in(request.object()).at(keys);
    }

    private static void files(Request request, List<FieldError> errors) {
        Set<String> paths = new HashSet<>();
        for (Field file : at(request, "files").items()) {
            Field path = file.child("path");
            if (!file.child("content").string().isEmpty()
                    && file.child("contentFrom").isPresent()) {
                errors.add(FieldError.invalid(
                        file.path(),
                        path.value(),
                        "only one of content or contentFrom may be specified for a single file"));
            }
            if (!paths.add(path.string())) {
                errors.add(
                        FieldError.invalid(path.path(), path.value(), "path property must be unique among all files"));
            }
        }
    }

    private static void users(Request request, List<FieldError> errors) {
        for (Field user : at(request, "users").items()) {
            if (user.child("passwd").isPresent() && user.child("passwdFrom").isPresent()) {
                errors.add(FieldError.invalid(
                        user.path(),
                        user.child("name").value(),
                        "only one of passwd or passwdFrom may be specified for a single user"));
            }
        }
    }

    private static void discoveryUser(Request request, List<FieldError> errors) {
        Field file = at(request, "joinConfiguration.discovery.file");
        Field kubeconfig = file.child("kubeConfig");
        List<String> given = Stream.of("authProvider", "exec")
                .filter(name -> kubeconfig.child("user").child(name).isPresent())
                .toList();
        // The webhook spells the field in lower case.
        FieldPath path = file.path().child("kubeconfig").child("user");
        boolean old = request.is(Layout.V1BETA1);
        if (given.size() == 2) {
            errors.add(FieldError.invalid(
                    path, given, (old ? "either" : "only one of") + " authProvider or exec must be defined"));
        } else if (old && kubeconfig.isPresent() && given.isEmpty()) {
            errors.add(FieldError.invalid(path, given, "at least one of authProvider or exec must be defined"));
        }
    }

    private static void diskLayouts(Request request, List<FieldError> errors) {
        for (Field disk : at(request, "diskSetup.partitions").items()) {
            Field layout = disk.child("diskLayout");
            long total = layout.items().stream()
                    .mapToLong(part -> part.child("percentage").integerOr(0))
                    .sum();
            if (total > 100) {
                errors.add(FieldError.invalid(
                        layout.path(), total, "the sum of all partition percentages must not be greater than 100"));
            }
        }
    }
}
