package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A built-in rule of the validator, with the code that checks it. */
record Check(RuleInfo rule, Consumer<Scope> body) {
    /** Returns a rule of the cluster layer that looks at each served object of these kinds. */
    static Check of(String id, String summary, List<Kind> kinds, BiConsumer<Subject, Scope> body) {
        return of(
                id,
                summary,
                scope -> kinds.stream().flatMap(scope.objects()::all).forEach(subject -> body.accept(subject, scope)));
    }

    /** Returns a rule of the cluster layer that looks at the set as a whole. */
    static Check of(String id, String summary, Consumer<Scope> body) {
        return new Check(new RuleInfo(id, RuleInfo.CLUSTER, summary), body);
    }

    Check inHostLayer() {
        return new Check(new RuleInfo(rule.id(), RuleInfo.HOST, rule.summary()), body);
    }

    void run(Run run) {
        body.accept(new Scope(run, rule));
    }

    /** What a check can see, and where it reports. */
    record Scope(Run run, RuleInfo rule) {
        Inventory objects() {
            return run.current();
        }

        void error(Subject subject, Field field, String message) {
            report(true, subject, field, message);
        }

        void warning(Subject subject, Field field, String message) {
            report(false, subject, field, message);
        }

        void report(boolean certain, Subject subject, Field field, String message) {
            run.report(rule, subject, field.path().toString(), certain, message);
        }
    }
}
