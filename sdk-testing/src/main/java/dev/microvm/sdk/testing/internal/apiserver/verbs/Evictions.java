package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.testing.internal.apiserver.admission.Reach;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.store.Scan;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;

/** Deletes a Pod if its PodDisruptionBudget allows that. No controller fills in a budget's status, so a test writes it. */
public final class Evictions {
    private static final int RETRY_SECONDS = 10;

    private Evictions() {}

    public static void evict(Backend backend, Call call, Deletion deletion) {
        Target target = call.target().at("");
        Tree pod = Reads.get(backend, target);
        boolean runs = !List.of("Pending", "Succeeded", "Failed").contains(pod.string("status", "phase"))
                && !Metadata.isDeleting(pod);
        List<Tree> budgets =
                backend
                        .store()
                        .list(Scan.of(BuiltinKinds.DISRUPTION_BUDGET.shelf(), target.namespace()))
                        .objects()
                        .stream()
                        .filter(budget -> runs
                                && budget.at("spec", "selector") != null
                                && LabelSelector.fromTree(budget.tree("spec", "selector"))
                                        .matches(pod.tree("metadata", "labels")))
                        .toList();
        if (budgets.size() > 1) {
            throw Failure.unclassified(
                    "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.");
        }
        if (!budgets.isEmpty() && !isSpared(pod, budgets.get(0))) {
            Target budget =
                    Target.of(BuiltinKinds.DISRUPTION_BUDGET, budgets.get(0)).at("status");
            Updates.edit(
                    backend,
                    new Call(
                            budget,
                            User.ADMIN,
                            "kube-apiserver",
                            call.dryRun(),
                            "Ignore",
                            Reach.FAILS_OPEN,
                            call.warnings()),
                    live -> spend(live, target.name(), backend.now()));
        }
        Deletes.delete(backend, call.on(target), deletion);
    }

    /** Tells whether a Pod may go at no cost to its budget, since it is not ready and the others suffice. */
    private static boolean isSpared(Tree pod, Tree budget) {
        boolean ready = pod.trees("status", "conditions").stream()
                .anyMatch(condition -> condition.string("type").equals("Ready")
                        && condition.string("status").equals("True"));
        long desired = count(budget, "desiredHealthy");
        return !ready
                && (budget.string("spec", "unhealthyPodEvictionPolicy").equals("AlwaysAllow")
                        || (desired > 0 && count(budget, "currentHealthy") >= desired));
    }

    private static Tree spend(Tree budget, String pod, String now) {
        String named = "The disruption budget " + budget.string("metadata", "name");
        if (count(budget, "observedGeneration")
                < budget.integer("metadata", "generation").orElse(0)) {
            throw refusal(named + " is still being processed by the server.").withRetryAfter(RETRY_SECONDS);
        }
        if (count(budget, "disruptionsAllowed") <= 0) {
            throw refusal(named + " needs " + count(budget, "desiredHealthy") + " healthy pods and has "
                    + count(budget, "currentHealthy") + " currently");
        }
        return budget.withAt(count(budget, "disruptionsAllowed") - 1, "status", "disruptionsAllowed")
                .withAt(now, "status", "disruptedPods", pod);
    }

    private static long count(Tree budget, String field) {
        return budget.integer("status", field).orElse(0);
    }

    private static Failure refusal(String cause) {
        return new Failure(
                        429,
                        "TooManyRequests",
                        "Cannot evict pod as it would violate the pod's disruption budget.",
                        null)
                .withCauses(List.of(Failure.cause("DisruptionBudget", cause, "")));
    }
}
