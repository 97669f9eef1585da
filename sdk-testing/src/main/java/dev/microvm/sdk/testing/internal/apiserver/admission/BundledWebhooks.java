package dev.microvm.sdk.testing.internal.apiserver.admission;

import dev.microvm.sdk.model.internal.clusterapi.admission.CelRules;
import dev.microvm.sdk.model.internal.clusterapi.admission.Denial;
import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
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
        if (!covers(review, "")) {
            return review.object();
        }
        Optional<Denial> denial = Webhooks.refusalToMutate(review.object(), review.old());
        if (denial.isPresent()) {
            throw refusal(denial.get());
        }
        return Webhooks.mutate(review.object(), review.old());
    }

    @Override
    public void validate(Review review) {
        Tree object = review.object();
        Optional<Denial> denial = Optional.empty();
        if (covers(review, "")) {
            // On a real server these are part of the CRD, so they come before the webhook and have no prefix.
            List<FieldError> broken = CelRules.check(object);
            if (!broken.isEmpty()) {
                throw Failure.invalid(review.kind().names().groupKind(), object.string("metadata", "name"), broken);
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
        if (denial.code() == 400) {
            return new Failure(400, "", denial.message(), null);
        }
        return denial.errors().isEmpty()
                ? Webhook.denial(denial.webhook(), denial.reason())
                : Failure.invalid(new GroupName(denial.group(), denial.kind()), denial.name(), denial.errors())
                        .withPrefix(Webhook.deniedBy(denial.webhook()));
    }
}
