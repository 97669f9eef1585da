package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.admission.CelRules;
import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.UnknownField;
import dev.microvm.sdk.model.internal.kubernetes.schema.Verdict;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports what an API server refuses under strict field validation, once the webhooks have set their defaults. */
final class SchemaLayer {
    private static final RuleInfo UNKNOWN_KIND =
            rule("unknown-kind", "A known API group serves the kind, in this version.");
    static final RuleInfo NO_SCHEMA = rule("no-schema", "There is a schema to judge the object by.");
    private static final RuleInfo UNKNOWN_FIELD = rule("unknown-field", "Every field is in the schema.");
    private static final RuleInfo REQUIRED = rule("required-field", "Every required field is there.");
    private static final RuleInfo WRONG_TYPE = rule("wrong-type", "Every value has the schema's type.");
    private static final RuleInfo BAD_VALUE =
            rule("invalid-value", "Every value keeps to the schema's bounds, patterns and CEL rules.");
    private static final RuleInfo NOT_RUN = rule("cel-not-run", "Every CEL rule of a supplied CRD could be run.");
    static final RuleInfo BLUEPRINT = rule("blueprint", "A blueprint can be rendered.");

    static final List<RuleInfo> RULES =
            List.of(UNKNOWN_KIND, NO_SCHEMA, UNKNOWN_FIELD, REQUIRED, WRONG_TYPE, BAD_VALUE, NOT_RUN, BLUEPRINT);

    private static final Set<String> SCALAR_TYPES = Set.of("integer", "number", "boolean");
    private static final int LONGEST_VALUE = 80;

    private static final Pattern OUR_KINDS = Pattern.compile("(?i)microvm|kubeadm");

    private SchemaLayer() {}

    /**
     * Validates one object.
     *
     * @param breaches what the webhooks refuse in it, which is left for the admission layer to report
     */
    static void judge(Run run, Subject subject, List<Webhooks.Breach> breaches) {
        Optional<Schemas.Served> served = subject.served();
        if (served.isEmpty()) {
            judgeKind(run, subject);
            return;
        }
        FieldHints hints = new FieldHints(subject, served.get(), run.schemas().release());
        for (UnknownField field : subject.decoded().unknownFields()) {
            if (!run.hasEnough(UNKNOWN_FIELD, true)) {
                run.report(UNKNOWN_FIELD, subject, field.path().toString(), true, hints.explain(field));
            }
        }
        for (FieldError error : subject.decoded().malformed()) {
            run.report(WRONG_TYPE, subject, error.path().toString(), true, typeAdvice(subject, error));
        }
        Verdict verdict = validate(run, subject, each -> each.root().tree());
        List<FieldError> errors = verdict.errors();
        if (!errors.isEmpty() || !breaches.isEmpty()) {
            errors = asWritten(validate(run, subject, Subject::asReceived).errors(), errors, breaches);
        }
        errors.forEach(error -> report(run, subject, error));
        if (served.get().bundled()) {
            CelRules.check(subject.root().tree()).forEach(error -> report(run, subject, error));
        }
        for (Verdict.SkippedRule skipped : verdict.skippedRules()) {
            String message = "the CEL rule \"" + skipped.rule() + "\" was not checked: " + skipped.reason();
            run.report(NOT_RUN, subject, skipped.path().toString(), false, message);
        }
    }

    private static Verdict validate(Run run, Subject subject, Function<Subject, Tree> form) {
        KindSchema schema = subject.served().orElseThrow().schema();
        Tree object = form.apply(subject);
        return run.earlier(subject)
                .map(old -> schema.validate(stored(object), stored(form.apply(old))))
                .orElseGet(() -> schema.validate(object, null));
    }

    private static Tree stored(Tree object) {
        return object.withAt("1", "metadata", "resourceVersion");
    }

    /**
     * If an error remains after defaulting, reports it for the document as written. It is clearer to say that a field
     * is missing than that the empty string which a webhook put there is too short.
     */
    private static List<FieldError> asWritten(
            List<FieldError> written, List<FieldError> defaulted, List<Webhooks.Breach> breaches) {
        Set<FieldPath> refused = Stream.concat(
                        defaulted.stream(), breaches.stream().map(Webhooks.Breach::error))
                .flatMap(error -> error.path().withParents().stream())
                .collect(Collectors.toSet());
        List<FieldError> errors = new ArrayList<>(written);
        errors.removeIf(error -> !refused.contains(error.path()));
        Set<FieldPath> reported = errors.stream().map(FieldError::path).collect(Collectors.toSet());
        defaulted.stream()
                .filter(error -> Collections.disjoint(reported, error.path().withParents()))
                .forEach(errors::add);
        return errors;
    }

    /**
     * Returns the correct group of one of our kinds if another was written, unless that may be another product's group.
     */
    static Optional<String> meantGroup(String group, String kind) {
        return Kind.named(kind)
                .map(Kind::group)
                .filter(ours -> !ours.isEmpty() && !ours.equals(group))
                .filter(ours -> !kind.equals(Kind.CLUSTER.kind())
                        || group.isEmpty()
                        || group.contains("cluster")
                        || Spelling.closest(group, List.of(ours)).isPresent());
    }

    private static void judgeKind(Run run, Subject subject) {
        String kind = subject.key().kind();
        String group = subject.key().group();
        String apiVersion = subject.given().string("apiVersion");
        String prefix = group.isEmpty() ? "" : group + "/";
        Map<String, List<String>> kinds = run.schemas().versionsByKind(group);
        List<String> versions = kinds.getOrDefault(kind, List.of()).stream()
                .map(v -> prefix + v)
                .toList();
        String elsewhere = meantGroup(group, kind)
                .map(other -> "; did you mean the group " + other + "?")
                .orElseGet(() -> Spelling.suggestion(kind, kinds.keySet()));
        boolean ofOtherProvider = Kind.isGroupOfProviders(group)
                && versions.isEmpty()
                && elsewhere.isEmpty()
                && !OUR_KINDS.matcher(kind).lookingAt();
        if (kinds.isEmpty() || versions.contains(apiVersion) || ofOtherProvider) {
            String message = "there is no schema for " + kind + " of " + apiVersion + ", so it was not checked"
                    + (kinds.isEmpty() && !elsewhere.isEmpty()
                            ? elsewhere
                            : "; if it is a custom kind, supply its CRD");
            run.report(NO_SCHEMA, subject, "", false, message);
        } else if (versions.isEmpty()) {
            String message = apiVersion + " has no kind " + kind
                    + (elsewhere.isEmpty() ? "; check the apiVersion, or supply the kind's CRD" : elsewhere);
            run.report(UNKNOWN_KIND, subject, "kind", true, message);
        } else {
            String message = kind + " is not served as " + apiVersion + "; use " + String.join(" or ", versions);
            run.report(UNKNOWN_KIND, subject, "apiVersion", true, message);
        }
    }

    private static void report(Run run, Subject subject, FieldError error) {
        String field = error.path().toString().replaceFirst("^\\.", "");
        String detail = detailOf(error);
        switch (error.type()) {
            case REQUIRED ->
                run.report(REQUIRED, subject, field, true, detail.isEmpty() ? "is required; add it" : detail);
            case TYPE_INVALID -> run.report(WRONG_TYPE, subject, field, true, typeAdvice(subject, error));
            case FORBIDDEN, TOO_LONG, TOO_MANY -> run.report(BAD_VALUE, subject, field, true, detail);
            case DUPLICATE ->
                run.report(BAD_VALUE, subject, field, true, shown(error) + " is in the list twice; remove one");
            default -> {
                if (detail.startsWith("some validation rules were not checked")) {
                    run.report(NOT_RUN, subject, field, false, detail);
                } else {
                    // For too few items or fields, the server's value is their number.
                    String opening =
                            detail.startsWith("should have at least") ? "" : shown(error) + " is not allowed: ";
                    run.report(BAD_VALUE, subject, field, true, opening + detail);
                }
            }
        }
    }

    /** Drops the path with which the server opens a detail. */
    private static String detailOf(FieldError error) {
        return error.detail().replaceFirst("^.*? in body ", "");
    }

    private static String typeAdvice(Subject subject, FieldError error) {
        String detail = detailOf(error);
        if (detail.startsWith("must be of type string") && SCALAR_TYPES.contains(String.valueOf(error.value()))) {
            return "must be text, but YAML reads it as a number or a boolean; put it in quotes";
        }
        return detail.replaceFirst("^must be of type (\\S+): \"(\\w+)\"$", "must be of type $1, not $2")
                + FieldForms.advice(subject, error.path())
                        .map(form -> "; " + form)
                        .orElse("");
    }

    private static String shown(FieldError error) {
        if (error.value() instanceof List<?> items && items.size() > LONGEST_VALUE) {
            return "the value";
        }
        String text = GoText.value(error.value());
        return error.value() == null || text.length() > LONGEST_VALUE ? "the value" : text;
    }

    private static RuleInfo rule(String id, String summary) {
        return new RuleInfo(id, RuleInfo.SCHEMA, summary);
    }
}
