package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.HEALTH_CHECK;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.RESOURCE_SET;
import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the webhooks. An object of any other kind or version passes unchanged. */
public final class Webhooks {
    private static final Set<Kind> KINDS = Set.of(
            MICROVM_CLUSTER,
            CLUSTER,
            CONTROL_PLANE,
            DEPLOYMENT,
            MACHINE_SET,
            MACHINE,
            HEALTH_CHECK,
            CONFIG,
            CONFIG_TEMPLATE,
            RESOURCE_SET);

    private static final AdmissionRule READABLE = new AdmissionRule(
            "unreadable-value",
            "Durations, times and bootstrap tokens have a form that Go can read.",
            "write a duration as in 1h30m, a time as in 2026-01-31T12:00:00Z, and a token as in abcdef.0123456789abcdef",
            KINDS,
            (request, errors) ->
                    errors.addAll(request.throughGo(request.object()).unreadable()));

    private static final List<AdmissionRule> VALIDATING = Stream.of(
                    ClusterRules.RULES,
                    ControlPlaneRules.RULES,
                    ControlPlaneUpdates.RULES,
                    KubeadmRules.RULES,
                    MachineRules.RULES,
                    TemplateRules.RULES,
                    List.of(FeatureGates.RULE))
            .flatMap(List::stream)
            .toList();

    public static final List<AdmissionRule> RULES = Stream.concat(
                    Stream.of(READABLE, AutoscalerBounds.RULE), VALIDATING.stream())
            .toList();

    /** One error, and the rule that found it. */
    public record Breach(AdmissionRule rule, FieldError error) {
        /** Tells whether a management cluster can be set up to allow this. */
        public boolean dependsOnFeatureGate() {
            return rule.equals(FeatureGates.RULE);
        }
    }

    private Webhooks() {}

    /** Returns the refusal of an object that the mutating webhook cannot read or fill in, if there is one. */
    public static Optional<Denial> refusalToMutate(Tree object, @Nullable Tree old) {
        return request(object, old)
                .filter(Webhooks::isMutated)
                .flatMap(request -> firstError(READABLE, 400, "default", request)
                        .or(() -> firstError(AutoscalerBounds.RULE, 403, "default", request)));
    }

    /**
     * Returns the object as the mutating webhook returns it, before the API server validates the schema. Values that
     * {@link #refusalToMutate} reports are left as they are.
     */
    public static Tree mutate(Tree object, @Nullable Tree old) {
        return request(object, old)
                .filter(Webhooks::isMutated)
                .map(Webhooks::mutate)
                .orElse(object);
    }

    private static Tree mutate(Request request) {
        Tree read = request.throughGo(request.object()).object();
        Tree defaulted = Defaults.apply(new Request(request.kind(), request.layout(), Field.root(read), request.old()));
        if (request.is(Layout.V1BETA1)) {
            return defaulted;
        }
        Tree sent = request.object().tree();
        return defaulted.equals(read) ? sent : (Tree) requireNonNull(GoRoundTrip.keepingOmitted(sent, read, defaulted));
    }

    /** Returns every rule violation in an object that has been through {@link #mutate}. */
    public static List<Breach> check(Tree object, @Nullable Tree old) {
        List<Breach> breaches = new ArrayList<>();
        request(object, old).ifPresent(request -> {
            for (AdmissionRule rule : RULES) {
                rule.check(request).forEach(error -> breaches.add(new Breach(rule, error)));
            }
        });
        return breaches;
    }

    /** Returns the validating webhook's refusal of an object that has been through {@link #mutate}, if there is one. */
    public static Optional<Denial> validate(Tree object, @Nullable Tree old) {
        return request(object, old)
                .flatMap(request ->
                        firstError(READABLE, 400, "validation", request).or(() -> invalid(request)));
    }

    /** Returns the refusal of a write to a stored object's scale subresource, if there is one. */
    public static Optional<Denial> validateScale(Tree object, long replicas) {
        return request(object, null)
                .filter(request -> request.kind() == CONTROL_PLANE)
                .flatMap(request -> ControlPlaneRules.refusalOfScale(request, replicas)
                        .map(reason -> deny(403, "validation-scale", request, List.of(), reason)));
    }

    private static Optional<Request> request(Tree object, @Nullable Tree old) {
        // The provider is built on v1beta1.
        Layout layout = Layout.of(object).orElse(Layout.V1BETA1);
        return Kind.named(object.string("kind"))
                .filter(kind -> KINDS.contains(kind) && kind.apiVersion(layout).equals(object.string("apiVersion")))
                .map(kind -> new Request(kind, layout, Field.root(object), new Field(old, FieldPath.ROOT)));
    }

    private static boolean isMutated(Request request) {
        return request.kind() != CONFIG || request.is(Layout.V1BETA1);
    }

    private static Optional<Denial> firstError(AdmissionRule rule, int code, String webhookPrefix, Request request) {
        return rule.check(request).stream()
                .findFirst()
                .map(error -> deny(code, webhookPrefix, request, List.of(), error.detail()));
    }

    private static Optional<Denial> invalid(Request request) {
        List<FieldError> errors = new ArrayList<>(0);
        VALIDATING.forEach(rule -> errors.addAll(rule.check(request)));
        if (errors.isEmpty()) {
            return Optional.empty();
        }
        String reason = request.kind().kind() + "." + groupInStatus(request.kind()) + " "
                + GoText.quote(request.at("metadata.name").string()) + " is invalid: " + FieldError.summarize(errors);
        return Optional.of(deny(422, "validation", request, errors, reason));
    }

    /** Returns the group in the webhook's Status. For a control plane that is the Cluster's group, not its own. */
    private static String groupInStatus(Kind kind) {
        return (kind == CONTROL_PLANE ? CLUSTER : kind).group();
    }

    private static Denial deny(
            int code, String webhookPrefix, Request request, List<FieldError> errors, String reason) {
        Kind kind = request.kind();
        String webhook = webhookPrefix + "." + kind.kind().toLowerCase(Locale.ROOT) + "." + kind.group();
        return new Denial(
                code,
                webhook,
                groupInStatus(kind),
                kind.kind(),
                request.at("metadata.name").string(),
                errors,
                reason);
    }
}
