package dev.microvm.sdk.model.internal.admission;

import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.catalog.Kinds;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.meta.FieldError;
import dev.microvm.sdk.model.internal.meta.FieldPath;
import dev.microvm.sdk.model.internal.meta.GoText;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the webhooks. An object of any other kind or version passes unchanged. */
public final class Webhooks {
    static final String MICROVM_CLUSTER = "MicrovmCluster";
    static final String CLUSTER = "Cluster";
    static final String CONTROL_PLANE = "KubeadmControlPlane";
    static final String DEPLOYMENT = "MachineDeployment";
    static final String SET = "MachineSet";
    static final String MACHINE = "Machine";
    static final String HEALTH_CHECK = "MachineHealthCheck";
    static final String CONFIG = "KubeadmConfig";
    static final String CONFIG_TEMPLATE = "KubeadmConfigTemplate";
    static final String RESOURCE_SET = "ClusterResourceSet";

    public static final List<AdmissionRule> RULES = Stream.of(
                    ClusterRules.RULES, ControlPlaneRules.RULES, MachineRules.RULES)
            .flatMap(List::stream)
            .toList();

    /** One error, and the rule that found it. */
    public record Breach(AdmissionRule rule, FieldError error) {}

    private Webhooks() {}

    /** Returns the object with the webhooks' defaults. The API server does this before it validates the schema. */
    public static Tree mutate(Tree object, @Nullable Tree old) {
        return request(object, old).map(Defaults::apply).orElse(object);
    }

    /** Returns every breach by an object that has been through {@link #mutate}. */
    public static List<Breach> check(Tree object, @Nullable Tree old) {
        List<Breach> breaches = new ArrayList<>();
        request(object, old).ifPresent(request -> {
            for (AdmissionRule rule : RULES) {
                rule.check(request).forEach(error -> breaches.add(new Breach(rule, error)));
            }
        });
        return breaches;
    }

    /** Returns the refusal of an object that has been through {@link #mutate}, if there is one. */
    public static Optional<Denial> validate(Tree object, @Nullable Tree old) {
        List<FieldError> errors = check(object, old).stream().map(Breach::error).toList();
        if (errors.isEmpty()) {
            return Optional.empty();
        }
        String kind = object.string("kind");
        String name = object.string("metadata", "name");
        String group = kind.equals(CONTROL_PLANE) ? "cluster.x-k8s.io" : group(object);
        String reason = kind + "." + group + " " + GoText.quote(name) + " is invalid: " + FieldError.summarize(errors);
        return Optional.of(new Denial(webhook("validation", object), group, kind, name, errors, reason));
    }

    /** Returns the refusal of a write to a stored object's scale subresource, if there is one. */
    public static Optional<Denial> validateScale(Tree object, long replicas) {
        return request(object, null)
                .filter(request -> request.kind().equals(CONTROL_PLANE))
                .flatMap(request -> ControlPlaneRules.refusalOfScale(request, replicas))
                .map(reason -> new Denial(
                        webhook("validation-scale", object),
                        group(object),
                        CONTROL_PLANE,
                        object.string("metadata", "name"),
                        List.of(),
                        reason));
    }

    private static Optional<Request> request(Tree object, @Nullable Tree old) {
        // The provider is built on v1beta1.
        return Kinds.find(object.string("apiVersion"), object.string("kind"))
                .map(type -> new Request(
                        Field.root(object),
                        new Field(old, FieldPath.ROOT),
                        Layout.of(object).orElse(Layout.V1BETA1)));
    }

    private static String webhook(String prefix, Tree object) {
        return prefix + "." + object.string("kind").toLowerCase(Locale.ROOT) + "." + group(object);
    }

    private static String group(Tree object) {
        String apiVersion = object.string("apiVersion");
        return apiVersion.substring(0, apiVersion.indexOf('/'));
    }
}
