package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;

import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How the autoscaler's annotations decide the size of a pool that gives no {@code replicas}. */
final class AutoscalerBounds {

    static final AdmissionRule RULE = new AdmissionRule(
            "autoscaler-bounds",
            "The autoscaler's bounds are whole numbers, where they decide `replicas`.",
            "write a whole number in quotes",
            Set.of(DEPLOYMENT, MACHINE_SET),
            AutoscalerBounds::check);

    private AutoscalerBounds() {}

    /**
     * Returns the default replica count: 1 without autoscaler bounds, and otherwise the previous count clamped to them,
     * or the minimum if there was none. The result is empty if a bound cannot be parsed.
     */
    static Optional<Long> replicas(Request request) {
        if (!decides(request)) {
            return Optional.of(1L);
        }
        long before = request.old().at("spec.replicas").integerOr(Long.MIN_VALUE);
        return bound(request, Keys.AUTOSCALER_MIN)
                .flatMap(min ->
                        bound(request, Keys.AUTOSCALER_MAX).map(max -> before < min ? min : Math.min(before, max)));
    }

    private static boolean decides(Request request) {
        return !request.at("spec.replicas").isPresent()
                && request.annotation(Keys.AUTOSCALER_MIN).isPresent()
                && request.annotation(Keys.AUTOSCALER_MAX).isPresent();
    }

    private static Optional<Long> bound(Request request, String name) {
        return Optional.of(request.annotation(name).string())
                .filter(text -> text.matches("[-+]?0*\\d{1,10}"))
                .map(Long::valueOf)
                .filter(number -> number == number.intValue());
    }

    private static void check(Request request, List<FieldError> errors) {
        for (String name : List.of(Keys.AUTOSCALER_MIN, Keys.AUTOSCALER_MAX)) {
            Field annotation = request.annotation(name);
            if (decides(request) && bound(request, name).isEmpty()) {
                // The real webhook's message has this misspelling.
                errors.add(FieldError.forbidden(
                        annotation.path(),
                        "failed to caculate " + request.kind().kind()
                                + " replicas value: could not parse the value of the "
                                + GoText.quote(name) + " annotation: strconv.ParseInt: parsing "
                                + GoText.quote(annotation.string())
                                + (annotation.string().matches("[-+]?\\d+")
                                        ? ": value out of range"
                                        : ": invalid syntax")));
            }
        }
    }
}
