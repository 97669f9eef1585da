package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.testing.internal.apiserver.auth.Rbac;
import dev.microvm.sdk.testing.internal.apiserver.auth.Right;
import dev.microvm.sdk.testing.internal.apiserver.auth.Tokens;
import dev.microvm.sdk.testing.internal.apiserver.auth.User;
import dev.microvm.sdk.testing.internal.apiserver.models.Models;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.time.Instant;
import java.util.List;

/** Answers the creates that store nothing: reviews of users and their rights, and requests for tokens. */
public final class Reviews {
    private static final long SHORTEST_TOKEN_SECONDS = 600;

    private Reviews() {}

    public static Tree answer(Backend backend, Call call, Body body) {
        Tree review = Decoding.ofBody(call, body);
        Tree spec = review.tree("spec");
        Rbac rbac = backend.rbac();
        return review.with(
                "status",
                switch (review.string("kind")) {
                    case "SelfSubjectReview" -> Tree.of("userInfo", call.user().info());
                    case "TokenReview" -> token(backend, spec);
                    case "SelfSubjectRulesReview" -> rules(rbac, call.user(), spec.string("namespace"));
                    case "SelfSubjectAccessReview" -> access(call, rbac, call.user(), spec);
                    default ->
                        access(call, rbac, new User(spec.string("user"), "", spec.strings("groups"), Tree.EMPTY), spec);
                });
    }

    /** Answers a TokenRequest for a service account. */
    public static Tree issueToken(Backend backend, Call call, Body body) {
        Tree account = Reads.get(backend, call.target());
        Tree request = Decoding.ofBuiltIn(
                call,
                "authentication.k8s.io/v1",
                "TokenRequest",
                Models.schemaOf("AuthenticationV1TokenRequest"),
                body);
        long seconds = request.integer("spec", "expirationSeconds").orElseThrow();
        if (seconds < SHORTEST_TOKEN_SECONDS || seconds > 1L << 32) {
            String limit = seconds < SHORTEST_TOKEN_SECONDS ? "less than 10 minutes" : "larger than 2^32 seconds";
            throw Failure.invalid(
                    new GroupName("authentication.k8s.io", "TokenRequest"),
                    "",
                    List.of(FieldError.invalid(
                            FieldPath.of("spec", "expirationSeconds"),
                            seconds,
                            "may not specify a duration " + limit)));
        }
        if (request.at("spec", "boundObjectRef") != null) {
            throw Failure.notImplemented("tokens that are bound to an object");
        }
        List<String> audiences = audiencesIn(request.tree("spec"));
        Instant expiry = backend.clock().instant().plusSeconds(seconds);
        return request.withAt(audiences, "spec", "audiences")
                .with(
                        "metadata",
                        Tree.of(
                                "name",
                                call.target().name(),
                                "namespace",
                                call.target().namespace()))
                .with(
                        "status",
                        Tree.of(
                                "token",
                                backend.tokens().issue(account, audiences, expiry),
                                "expirationTimestamp",
                                Timestamps.format(expiry)));
    }

    private static List<String> audiencesIn(Tree spec) {
        return spec.containsKey("audiences") ? spec.strings("audiences") : List.of(Tokens.AUDIENCE);
    }

    private static Tree token(Backend backend, Tree spec) {
        return backend.tokens()
                .userOf(spec.string("token"), audiencesIn(spec))
                .map(user -> Tree.of("authenticated", true, "user", user.info(), "audiences", audiencesIn(spec)))
                .orElse(Tree.of("user", Tree.EMPTY, "error", "invalid bearer token"));
    }

    private static Tree access(Call call, Rbac rbac, User user, Tree spec) {
        if (spec.containsKey("resourceAttributes") == spec.containsKey("nonResourceAttributes")) {
            throw Failure.invalid(
                    call.kind().names().groupKind(),
                    "",
                    List.of(FieldError.invalid(
                            FieldPath.of("spec", "resourceAttributes"),
                            null,
                            "exactly one of nonResourceAttributes or resourceAttributes must be specified")));
        }
        Tree asked = spec.tree("resourceAttributes");
        Right right = spec.containsKey("resourceAttributes")
                ? Right.toResource(
                        asked.string("verb"),
                        asked.string("group"),
                        asked.string("resource"),
                        asked.string("subresource"),
                        asked.string("name"))
                : Right.toUrl(
                        spec.string("nonResourceAttributes", "verb"), spec.string("nonResourceAttributes", "path"));
        Rbac.Decision decision = rbac.decide(
                user,
                right,
                call.target().namespace().isEmpty()
                        ? asked.string("namespace")
                        : call.target().namespace());
        return Tree.builder()
                .put("allowed", decision.allowed())
                .putUnlessEmpty("reason", decision.reason())
                .build();
    }

    private static Tree rules(Rbac rbac, User user, String namespace) {
        if (namespace.isEmpty()) {
            throw Failure.badRequest("no namespace on request");
        }
        Rbac.Grants grants = rbac.grantsOf(rbac.isEnforced() ? user : User.ADMIN, namespace);
        List<Tree> rules = grants.all().stream().map(Rbac.Grant::rule).toList();
        return Tree.builder()
                .put(
                        "resourceRules",
                        rules.stream()
                                .filter(rule -> rule.containsKey("resources"))
                                .toList())
                .put(
                        "nonResourceRules",
                        rules.stream()
                                .filter(rule -> rule.containsKey("nonResourceURLs"))
                                .toList())
                .put("incomplete", false)
                .putUnlessEmpty("evaluationError", grants.error())
                .build();
    }
}
