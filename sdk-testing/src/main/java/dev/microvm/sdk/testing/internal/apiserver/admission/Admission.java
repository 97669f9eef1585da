package dev.microvm.sdk.testing.internal.apiserver.admission;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.KindNames;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs the webhooks in order. Thread-safe. */
public final class Admission {
    private final List<Webhook> initial;
    private final List<Webhook> webhooks;

    public Admission(List<Webhook> initial) {
        this.initial = List.copyOf(initial);
        this.webhooks = new CopyOnWriteArrayList<>(initial);
    }

    public void add(Webhook webhook) {
        webhooks.add(webhook);
    }

    /** Removes the webhooks that were added since the start. */
    public void reset() {
        webhooks.retainAll(initial);
    }

    /** Tells whether any webhook is a test's own code, which may block. */
    public boolean mayBlock() {
        return webhooks.stream().anyMatch(webhook -> !(webhook instanceof BundledWebhooks));
    }

    public Tree mutate(Review review, Reach reach) {
        boolean hasWebhook = review.subresource().isEmpty() && !review.verb().equals("delete");
        if (hasWebhook && (reach == Reach.REFUSED || reach == Reach.NO_SERVICE)) {
            throw unreachable(review.kind().names(), reach);
        }
        Tree object = review.object();
        for (Webhook webhook : reach == Reach.FAILS_OPEN ? List.<Webhook>of() : webhooks) {
            object = webhook.mutate(review.with(object));
        }
        return object;
    }

    public void validate(Review review, Reach reach) {
        if (reach != Reach.FAILS_OPEN) {
            webhooks.forEach(webhook -> webhook.validate(review));
        }
    }

    /**
     * Returns the failure for unreachable webhooks. It names the defaulting webhook, which is called first. The address
     * in it is never dialled.
     */
    private static Failure unreachable(KindNames names, Reach reach) {
        String owner = switch (names.group()) {
            case "infrastructure.cluster.x-k8s.io" -> "capmvm";
            case "cluster.x-k8s.io", "addons.cluster.x-k8s.io" -> "capi";
            case "bootstrap.cluster.x-k8s.io" -> "capi-kubeadm-bootstrap";
            case "controlplane.cluster.x-k8s.io" -> "capi-kubeadm-control-plane";
            default -> "admission";
        };
        String service = owner + "-webhook-service";
        String url = "https://" + service + "." + owner + "-system.svc:443/mutate-"
                + names.group().replace('.', '-') + "-" + names.version() + "-" + names.singular() + "?timeout=10s";
        String why = reach == Reach.REFUSED
                ? "dial tcp 10.96.0.20:443: connect: connection refused"
                : "service \"" + service + "\" not found";
        return Webhook.failedCall(
                "default." + new GroupName(names.group(), names.singular()), "Post \"" + url + "\": " + why);
    }
}
