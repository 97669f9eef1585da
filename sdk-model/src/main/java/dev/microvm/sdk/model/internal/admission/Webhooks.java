package dev.microvm.sdk.model.internal.admission;

import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.Layout;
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
        return request(object, old).filter(request -> !errors.isEmpty()).map(request -> {
            // The control plane's Status names the core group, not its own.
            String group = (request.kind() == Kind.CONTROL_PLANE ? Kind.CLUSTER : request.kind()).group();
            String reason = request.kind().kind() + "." + group + " " + GoText.quote(object.string("metadata", "name"))
                    + " is invalid: " + FieldError.summarize(errors);
            return deny("validation", request, group, errors, reason);
        });
    }

    /** Returns the refusal of a write to a stored object's scale subresource, if there is one. */
    public static Optional<Denial> validateScale(Tree object, long replicas) {
        return request(object, null)
                .filter(request -> request.kind() == Kind.CONTROL_PLANE)
                .flatMap(request -> ControlPlaneRules.refusalOfScale(request, replicas)
                        .map(reason ->
                                deny("validation-scale", request, request.kind().group(), List.of(), reason)));
    }

    private static Optional<Request> request(Tree object, @Nullable Tree old) {
        // The provider is built on v1beta1.
        Layout layout = Layout.of(object).orElse(Layout.V1BETA1);
        return Kind.named(object.string("kind"))
                .filter(kind -> kind.apiVersion(layout).equals(object.string("apiVersion")))
                .map(kind -> new Request(kind, layout, Field.root(object), new Field(old, FieldPath.ROOT)));
    }

    private static Denial deny(
            String webhookPrefix, Request request, String group, List<FieldError> errors, String reason) {
        Kind kind = request.kind();
        String webhook = webhookPrefix + "." + kind.kind().toLowerCase(Locale.ROOT) + "." + kind.group();
        return new Denial(
                webhook, group, kind.kind(), request.at("metadata.name").string(), errors, reason);
    }
}
