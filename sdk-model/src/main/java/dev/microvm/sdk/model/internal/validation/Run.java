package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One validation of one set of documents. */
public final class Run {
    private static final List<Check> CHECKS = Stream.of(
                    MicrovmChecks.ALL,
                    PlacementChecks.ALL,
                    ReferenceChecks.ALL,
                    SecretChecks.ALL,
                    NetworkChecks.ALL,
                    KubeVipChecks.ALL,
                    NodeChecks.ALL,
                    AddonChecks.ALL,
                    ChangeChecks.ALL)
            .flatMap(List::stream)
            .toList();

    /** Every built-in rule, layer by layer. */
    public static final List<RuleInfo> RULES = Stream.of(
                    SyntaxLayer.RULES,
                    SchemaLayer.RULES,
                    AdmissionLayer.RULES,
                    HostLayer.RULES,
                    CHECKS.stream()
                            .map(Check::rule)
                            .sorted(Comparator.comparing(rule -> rule.layer().equals(RuleInfo.CLUSTER)))
                            .toList(),
                    GuestChecks.RULES)
            .flatMap(List::stream)
            .toList();

    private final Schemas schemas;
    private final Optional<VmProvider> hostProvider;
    private final Inventory current;
    private final Inventory previous;
    private final Problems problems;

    /** The malformed fields of each document, which later rules would only report again. */
    private final Map<Subject, Set<String>> malformed = new HashMap<>();

    private Run(Schemas base, Optional<VmProvider> hostProvider, Input previous, Input current, Problems problems) {
        this.problems = problems;
        this.schemas = base.and(Schemas.crdsIn(current.items().stream().map(Item::resource)));
        this.hostProvider = hostProvider;
        this.previous = new Inventory(previous, schemas, key -> Optional.empty());
        this.current = new Inventory(current, schemas, this.previous::find);
    }

    /**
     * Adds the problems of {@code current}.
     *
     * @param hostProvider the hosts' default provider, if it is known
     * @param previous the documents that {@code current} replaces; empty if it is new
     */
    public static void judge(
            Schemas schemas, Optional<VmProvider> hostProvider, Input previous, Input current, Problems problems) {
        Run run = new Run(schemas, hostProvider, previous, current, problems);
        if (current.items().isEmpty() && current.whole()) {
            problems.add(SyntaxLayer.noDocuments());
        }
        current.problems().forEach(problems::add);
        // A previous version that cannot be read would make an update look like a create.
        previous.problems().forEach(problems::add);
        for (Subject subject : run.current.subjects()) {
            SyntaxLayer.variablesIn(subject.item()).forEach(problem -> run.add(subject, problem));
            List<Webhooks.Breach> breaches = schemas.hasWebhooks() ? AdmissionLayer.breaches(run, subject) : List.of();
            SchemaLayer.judge(run, subject, breaches);
            if (subject.served().isPresent()) {
                breaches.forEach(breach -> AdmissionLayer.report(run, subject, breach));
                HostLayer.judge(run, subject);
            }
        }
        CHECKS.forEach(check -> check.run(run));
        GuestChecks.judge(run);
    }

    Schemas schemas() {
        return schemas;
    }

    Optional<VmProvider> hostProvider() {
        return hostProvider;
    }

    Inventory current() {
        return current;
    }

    Inventory previous() {
        return previous;
    }

    /** Returns the earlier form of an object, if it had the same apiVersion and so can be compared field by field. */
    Optional<Subject> earlier(Subject subject) {
        return previous.find(subject.key())
                .filter(old ->
                        old.given().string("apiVersion").equals(subject.given().string("apiVersion")));
    }

    /** Tells whether more findings of this kind would be dropped, so that none is worth an expensive message. */
    boolean hasEnough(RuleInfo rule, boolean certain) {
        return problems.hasEnough(rule, certain);
    }

    void report(RuleInfo rule, Subject subject, String field, boolean certain, String message) {
        if (!hasEnough(rule, certain)) {
            add(subject, subject.item().problem(rule, field, certain, message));
        }
    }

    private void add(Subject subject, Problem problem) {
        Set<String> known = malformed.computeIfAbsent(subject, unused -> new HashSet<>());
        String layer = problem.rule().layer();
        boolean ofForm = layer.equals(RuleInfo.SYNTAX) || layer.equals(RuleInfo.SCHEMA);
        if (ofForm && problem.certain()) {
            known.add(problem.field());
        }
        if (ofForm || !isWithin(problem.field(), known)) {
            problems.add(problem);
        }
    }

    private static boolean isWithin(String field, Set<String> parents) {
        return IntStream.rangeClosed(1, field.length())
                .filter(end -> end == field.length() || field.charAt(end) == '.' || field.charAt(end) == '[')
                .anyMatch(end -> parents.contains(field.substring(0, end)));
    }
}
