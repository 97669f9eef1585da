package dev.microvm.sdk.testing.apiserver;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.admission.Review;
import dev.microvm.sdk.testing.internal.apiserver.admission.Webhook;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A test's own admission webhook, which runs in process. Immutable.
 *
 * <p>It sees creates and updates of one kind, including those that a patch causes. It may block, and may call the
 * server. If it throws, the write fails with status 500, as with a webhook that cannot be called. It runs again if
 * another write gets in first.
 *
 * <pre>{@code
 * AdmissionRule.validating("quota.example.com", "MicrovmMachine", request -> {
 *     if (MicrovmMachine.TYPE.convert(request.object()).spec().vcpu().orElse(0L) > 8) {
 *         request.deny("at most 8 vCPUs");
 *     }
 * });
 * }</pre>
 */
public final class AdmissionRule {
    private final String name;
    private final String kind;
    private final boolean mutates;
    private final Function<AdmissionRequest, Resource> body;
    private final Predicate<Review> applies;

    private AdmissionRule(
            String name,
            String kind,
            boolean mutates,
            Function<AdmissionRequest, Resource> body,
            Predicate<Review> applies) {
        this.name = requireNonNull(name, "name");
        this.kind = requireNonNull(kind, "kind");
        this.mutates = mutates;
        this.body = requireNonNull(body, "body");
        this.applies = applies;
    }

    /**
     * Makes a rule that runs before the schema is checked, and whose function returns the mutated object.
     *
     * @param name the webhook's name in messages
     */
    public static AdmissionRule mutating(String name, String kind, Function<AdmissionRequest, Resource> change) {
        return new AdmissionRule(name, kind, true, change, writesTo(""));
    }

    /**
     * Makes a rule that runs after the schema is checked, and may {@linkplain AdmissionRequest#deny deny} the write.
     *
     * @param name the webhook's name in messages
     */
    public static AdmissionRule validating(String name, String kind, Consumer<AdmissionRequest> check) {
        requireNonNull(check, "check");
        Function<AdmissionRequest, Resource> body = request -> {
            check.accept(request);
            return request.object();
        };
        return new AdmissionRule(name, kind, false, body, writesTo(""));
    }

    /** Returns a rule that sees writes to a subresource, such as {@code status}, in place of those to the resource. */
    public AdmissionRule onSubresource(String subresource) {
        return new AdmissionRule(name, kind, mutates, body, writesTo(requireNonNull(subresource, "subresource")));
    }

    /** Returns a rule that sees deletes in place of other writes. It can deny them, but not change the object. */
    public AdmissionRule onDelete() {
        return new AdmissionRule(
                name, kind, false, body, review -> review.verb().equals("delete"));
    }

    private static Predicate<Review> writesTo(String subresource) {
        return review -> !review.verb().equals("delete") && review.subresource().equals(subresource);
    }

    Webhook toWebhook() {
        return new Webhook() {
            @Override
            public Tree mutate(Review review) {
                return mutates ? call(review) : review.object();
            }

            @Override
            public void validate(Review review) {
                if (!mutates) {
                    call(review);
                }
            }
        };
    }

    private Tree call(Review review) {
        if (!review.kind().names().kind().equals(kind) || !applies.test(review)) {
            return review.object();
        }
        AdmissionRequest request = new AdmissionRequest(review);
        Tree result;
        try {
            result = Tree.from(body.apply(request).toTree());
        } catch (RuntimeException | AssertionError e) {
            throw Webhook.failedCall(name, e.toString());
        }
        request.denial().ifPresent(reason -> {
            throw Webhook.denial(name, reason);
        });
        return result;
    }

    @Override
    public String toString() {
        return "AdmissionRule " + name + " for " + kind;
    }
}
