package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** One reason for which a webhook refuses an object. */
public final class AdmissionRule {
    private final String id;
    private final String summary;
    private final String advice;
    private final Set<Kind> kinds;
    private final BiConsumer<Request, List<FieldError>> check;

    AdmissionRule(
            String id, String summary, String advice, Set<Kind> kinds, BiConsumer<Request, List<FieldError>> check) {
        this.id = id;
        this.summary = summary;
        this.advice = advice;
        this.kinds = kinds;
        this.check = check;
    }

    public String id() {
        return id;
    }

    /** Returns what the rule requires, in one line. */
    public String summary() {
        return summary;
    }

    /** Returns advice on fixing a violation, which the webhook's own message does not give. */
    public String advice() {
        return advice;
    }

    List<FieldError> check(Request request) {
        List<FieldError> errors = new ArrayList<>(0);
        if (kinds.contains(request.kind())) {
            check.accept(request, errors);
        }
        return errors;
    }
}
