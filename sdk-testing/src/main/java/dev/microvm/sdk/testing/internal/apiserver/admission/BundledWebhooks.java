package dev.microvm.sdk.testing.internal.apiserver.admission;

import dev.microvm.sdk.model.internal.admission.Denial;
import dev.microvm.sdk.model.internal.admission.Webhooks;
import dev.microvm.sdk.model.internal.capi.UniqueArguments;
import dev.microvm.sdk.model.internal.meta.FieldError;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The provider's and Cluster API's webhooks, for the kinds of some CRDs. */
public final class BundledWebhooks implements Webhook {
    private final Set<String> shelves;

    public BundledWebhooks(List<Tree> crds) {
        shelves = crds.stream().map(crd -> crd.string("metadata", "name")).collect(Collectors.toSet());
    }

    @Override
    public Tree mutate(Review review) {
        return covers(review, "") ? Webhooks.mutate(review.object(), review.old()) : review.object();
    }

    @Override
    public void validate(Review review) {
        Tree object = review.object();
        Optional<Denial> denial = Optional.empty();
        if (covers(review, "")) {
            // On a real server this one is a CEL rule in the CRD, so it comes before the webhooks and has no prefix.
            List<FieldError> repeated = UniqueArguments.check(object);
            if (!repeated.isEmpty()) {
                throw Failure.invalid(review.kind().names().groupKind(), object.string("metadata", "name"), repeated);
            }
            denial = Webhooks.validate(object, review.old());
        } else if (covers(review, "scale")) {
            denial = Webhooks.validateScale(
                    object, object.integer("spec", "replicas").orElse(0));
        }
        if (denial.isPresent()) {
            throw refusal(denial.get());
        }
    }

    private boolean covers(Review review, String subresource) {
        return review.subresource().equals(subresource)
                && !review.verb().equals("delete")
                && shelves.contains(review.kind().shelf());
    }

    private static Failure refusal(Denial denial) {
        return denial.errors().isEmpty()
                ? Webhook.denial(denial.webhook(), denial.reason())
                : Failure.invalid(new GroupName(denial.group(), denial.kind()), denial.name(), denial.errors())
                        .withPrefix(Webhook.deniedBy(denial.webhook()));
    }
}
