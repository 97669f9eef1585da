package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletion;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and checks the options of the verbs that write. */
final class WriteOptions {
    private static final int MANAGER_LIMIT = 128;
    private static final List<String> VALIDATIONS = List.of("", "Ignore", "Strict", "Warn");
    private static final List<String> POLICIES = List.of("Foreground", "Background", "Orphan");

    private WriteOptions() {}

    static void check(String optionsKind, Query query, List<FieldError> otherErrors) {
        List<FieldError> errors = new ArrayList<>(otherErrors);
        if (query.text("fieldManager").length() > MANAGER_LIMIT) {
            errors.add(FieldError.tooLong(FieldPath.of("fieldManager"), MANAGER_LIMIT));
        }
        checkDryRun(query.all("dryRun"), errors);
        if (!VALIDATIONS.contains(query.text("fieldValidation"))) {
            errors.add(FieldError.notSupported(
                    FieldPath.of("fieldValidation"), query.text("fieldValidation"), VALIDATIONS));
        }
        Failure.checkOptions(optionsKind, errors);
    }

    static List<FieldError> checkPatch(Query query, boolean applies) {
        if (applies && query.text("fieldManager").isEmpty()) {
            return List.of(FieldError.required(FieldPath.of("fieldManager"), "is required for apply patch"));
        }
        return !applies && query.has("force")
                ? List.of(FieldError.forbidden(FieldPath.of("force"), "may not be specified for non-apply patch"))
                : List.of();
    }

    /** A client that names no manager is known by the first word of its user agent. */
    static String manager(ApiRequest request) {
        String named = request.query().text("fieldManager");
        String agent = request.header("User-Agent").split("/", 2)[0];
        return !named.isEmpty()
                ? named
                : agent.isEmpty() ? "unknown" : agent.substring(0, Math.min(agent.length(), MANAGER_LIMIT));
    }

    /** Returns the DeleteOptions from the body or, if there is none, from the URL. */
    static Tree deleteOptions(ApiRequest request) {
        if (request.hasBody()) {
            return Bodies.read(Bodies.objectType(request), request).object();
        }
        Query query = request.query();
        return Tree.builder()
                .put("gracePeriodSeconds", query.number("gracePeriodSeconds"))
                .putUnlessEmpty("propagationPolicy", query.text("propagationPolicy"))
                .putUnlessEmpty(
                        "orphanDependents", query.has("orphanDependents") ? query.flag("orphanDependents") : null)
                .put("dryRun", query.all("dryRun"))
                .build();
    }

    static Deletion deletion(Tree options) {
        List<FieldError> errors = new ArrayList<>();
        FieldPath path = FieldPath.of("propagationPolicy");
        String policy = options.string("propagationPolicy");
        if (options.get("propagationPolicy") != null) {
            if (options.get("orphanDependents") != null) {
                errors.add(FieldError.invalid(
                        path, policy, "orphanDependents and deletionPropagation cannot be both set"));
            }
            if (!POLICIES.contains(policy)) {
                errors.add(FieldError.notSupported(
                        path,
                        policy,
                        Stream.concat(POLICIES.stream(), Stream.of("nil")).toList()));
            }
        }
        checkDryRun(options.strings("dryRun"), errors);
        Failure.checkOptions("DeleteOptions", errors);
        if (options.get("orphanDependents") instanceof Boolean orphan) {
            policy = orphan ? "Orphan" : "Background";
        }
        return new Deletion(policy, options.tree("preconditions"));
    }

    private static void checkDryRun(List<String> dryRun, List<FieldError> errors) {
        if (!Set.of("All").containsAll(dryRun)) {
            errors.add(FieldError.notSupported(FieldPath.of("dryRun"), dryRun, List.of("All")));
        }
    }
}
