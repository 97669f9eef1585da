package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.clusterapi.node.Hostnames;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.flintlock.HostProblem;
import dev.microvm.sdk.model.internal.flintlock.HostRule;
import dev.microvm.sdk.model.internal.flintlock.MachineSpecs;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Layer;
import dev.microvm.sdk.model.validation.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks each machine's microVM at every stage from its creation until its Node joins. */
record MicrovmCauses(Inquiry inquiry, ClusterFacts facts) {
    private static final Set<HostRule.Effect> REFUSALS = Set.of(HostRule.Effect.REFUSED, HostRule.Effect.HARMS_HOST);
    private static final Duration USUAL_CREATE = Duration.ofMinutes(1);
    private static final Duration USUAL_PULL = Duration.ofMinutes(5);
    private static final Duration USUAL_BOOT = Duration.ofMinutes(10);

    /** Tells whether every host refuses a spec. */
    static boolean isRefused(CapiObject microvm) {
        return refusals(microvm).stream().anyMatch(HostProblem::isCertain);
    }

    /**
     * Reports machines whose microVM was requested but not created. A rejected spec and an unreachable host look the
     * same on the objects. If only some hosts would reject the spec, both causes are reported, unless something else
     * explains the failure or a host has accepted such a spec.
     */
    void notCreated() {
        if (facts.snapshot().microvms().stream().noneMatch(Member::createWasAttempted)) {
            return;
        }
        List<Sign> refused = new ArrayList<>();
        List<Sign> failing = new ArrayList<>();
        Set<HostRule> tolerated = facts.snapshot().microvms().stream()
                .filter(microvm -> !microvm.providerId().isEmpty())
                .flatMap(microvm -> refusals(microvm).stream())
                .map(HostProblem::rule)
                .collect(Collectors.toSet());
        for (Member member : facts.staying()) {
            member.microvm().filter(Member::createWasAttempted).ifPresent(microvm -> {
                if (isRefused(microvm)) {
                    refusals(microvm).forEach(refusal -> refused.add(Inquiry.certain(describe(microvm, refusal))));
                    return;
                }
                List<String> obstacles = obstacles(member);
                obstacles.forEach(obstacle -> failing.add(Inquiry.certain(obstacle)));
                Sign wait = inquiry.waiting(
                        microvm + " has its finalizer but no provider id" + on(member),
                        since(member.machine(), "BootstrapReady"),
                        USUAL_CREATE);
                failing.add(wait);
                for (HostProblem refusal : refusals(microvm)) {
                    boolean likely = obstacles.isEmpty() && !tolerated.contains(refusal.rule());
                    (likely ? refused : failing).add(new Sign(describe(microvm, refusal), likely && wait.stuck()));
                }
            });
        }
        inquiry.report(
                CauseCode.SPEC_REFUSED,
                "A machine's spec breaks a rule of flintlock's. The provider shows a refusal only in its log, and tries for ever.",
                refused,
                "Apply a corrected machine template. Then call releaseMachinesWithoutMicrovm() and wait on the same handle.");
        inquiry.report(
                CauseCode.CREATE_FAILING,
                "The provider has asked for a microVM and has not got one.",
                failing,
                "Check that the provider can reach the host, and that the host accepts its token and certificate. The provider's log has the answer.");
    }

    /** Returns what is certain to keep the provider from reaching a machine's host. */
    private List<String> obstacles(Member member) {
        Optional<String> endpoint = member.host()
                .flatMap(host -> Endpoint.problem(host)
                        .map(problem -> member.machine() + ": its host \"" + host + "\" " + problem));
        return Stream.concat(
                        endpoint.stream(),
                        facts.snapshot().infrastructure().stream()
                                .flatMap(found -> facts.mistakesIn(Kind.MICROVM_CLUSTER, found.name()).stream()))
                .toList();
    }

    void failed() {
        List<Member> lasting = facts.snapshot().failures();
        List<Sign> signs = new ArrayList<>();
        for (Member member : facts.staying()) {
            if (!member.hasFailed()) {
                continue;
            }
            String message = member.machine().string(StatusField.FAILURE_MESSAGE);
            String evidence = member.machine() + " has failed" + on(member) + (message.isEmpty() ? "" : ": " + message);
            boolean isLasting = lasting.contains(member);
            // A replacement would have the same spec, and fail too.
            boolean recurs = isLasting || member.willBeRemediated();
            member.microvm()
                    .ifPresent(microvm -> failures(microvm).forEach(problem -> signs.add(new Sign(problem, recurs))));
            if (isLasting) {
                signs.add(Inquiry.certain(evidence));
            } else if (member.willBeRemediated()) {
                signs.add(new Sign(evidence + ", and a MachineHealthCheck will have it replaced", false));
            } else {
                signs.add(new Sign(evidence + ", and its group is about to remove it", false));
            }
        }
        inquiry.report(
                CauseCode.MICROVM_FAILED,
                lasting.isEmpty()
                        ? "A machine has failed, and Cluster API will remove it."
                        : "A machine has failed, and nothing will replace it.",
                signs,
                "Find the reason in flintlock's log on that host, most often an image that cannot be pulled or a missing bridge. "
                        + (lasting.isEmpty()
                                ? "If the next machine fails too, apply a corrected template."
                                : "Then apply a corrected template, or call replaceMachine."));
    }

    void pending() {
        List<Sign> signs = new ArrayList<>();
        for (Member member : facts.staying()) {
            member.microvm()
                    .filter(microvm -> microvm.vmState().equals("pending"))
                    .ifPresent(microvm -> {
                        Instant since = since(member.machine(), "BootstrapReady");
                        signs.add(inquiry.waiting(microvm + " is pending" + on(member), since, USUAL_PULL));
                        failures(microvm).forEach(problem -> signs.add(new Sign(problem, false)));
                    });
        }
        inquiry.report(
                CauseCode.MICROVM_PENDING,
                "A host has accepted a microVM and has not started it.",
                signs,
                "A first pull of the images takes minutes. A host that cannot pull tries for about 18 before it gives up, so read flintlock's log.");
    }

    void withoutNode() {
        List<Sign> signs = new ArrayList<>();
        List<Sign> lost = new ArrayList<>();
        for (Member member : facts.staying()) {
            if (member.hasFailed() || member.view().hasNode()) {
                continue;
            }
            if (member.view().hasLostNode()) {
                lost.add(new Sign(
                        member.machine() + " has no Node, since "
                                + member.machine().nodeName() + " was deleted",
                        !member.view().remediation().isFalse() || member.view().isExemptFromRemediation()));
                continue;
            }
            member.microvm()
                    .filter(microvm -> microvm.isTrue(ProviderField.READY))
                    .ifPresent(microvm -> {
                        facts.snapshot().groups().stream()
                                .filter(group -> group.members().contains(member) && group.isUpToDate(member))
                                .flatMap(group -> mistakesOf(group.owner(), microvm))
                                .forEach(signs::add);
                        possibleExits(microvm).forEach(problem -> signs.add(new Sign(problem, false)));
                        signs.add(inquiry.waiting(
                                member.machine() + " has no Node with the provider id " + microvm.providerId(),
                                since(microvm, "MicrovmReady"),
                                USUAL_BOOT));
                    });
        }
        List<String> nextSteps = new ArrayList<>();
        if (!lost.isEmpty()) {
            nextSteps.add(
                    "A deleted Node comes back only if its kubelet restarts, so restart that, or call replaceMachine.");
        }
        if (!signs.isEmpty()) {
            nextSteps.add(
                    "Read cloud-init's output on the guest's console. Check the kubelet's provider-id, the guest's route out, and that the endpoint answers."
                            + " A control plane does not replace a machine that has no Node, so call replaceMachine after a correction.");
        }
        signs.addAll(0, lost);
        inquiry.report(CauseCode.NO_NODE, "A microVM runs, but it has no Node.", signs, String.join(" ", nextSteps));
    }

    /** Returns the validator's errors in the objects that a machine is created from, and its warnings about booting. */
    private Stream<Sign> mistakesOf(CapiObject owner, CapiObject microvm) {
        // When machines share a hostname, the first of them does join.
        boolean hostnameIsTaken = facts.snapshot().machines().stream()
                .anyMatch(other -> other.machine().nodeName().equals(Hostnames.of(microvm.name())));
        return Stream.of(
                        Kind.named(owner.kind()).stream().flatMap(kind -> facts.findingsIn(kind, owner.name())),
                        facts.findingsIn(Kind.MICROVM_TEMPLATE, owner.infrastructureName()),
                        facts.findingsIn(Kind.CONFIG_TEMPLATE, owner.kubeadmConfigName()),
                        facts.findingsIn(
                                        Kind.CLUSTER,
                                        owner.is(Kind.CONTROL_PLANE)
                                                ? facts.snapshot().name()
                                                : "")
                                .filter(MicrovmCauses::isAboutBoot))
                .flatMap(findings -> findings)
                .filter(finding -> hostnameIsTaken || !finding.rule().equals(Hostnames.RULE))
                .filter(finding -> finding.severity().equals(Severity.ERROR) || isAboutBoot(finding))
                .map(finding -> new Sign(
                        ClusterFacts.describe(finding), finding.severity().equals(Severity.ERROR)));
    }

    private static boolean isAboutBoot(Finding finding) {
        return finding.layer().equals(Layer.GUEST) || finding.rule().startsWith("kube-vip-");
    }

    private static List<HostProblem> refusals(CapiObject microvm) {
        return problems(microvm)
                .filter(problem -> REFUSALS.contains(problem.rule().effect()))
                .toList();
    }

    private static List<String> failures(CapiObject microvm) {
        return problems(microvm)
                .filter(problem -> problem.rule().effect() == HostRule.Effect.FAILS)
                .map(problem -> describe(microvm, problem))
                .toList();
    }

    /**
     * Returns the problems that make the hypervisor exit on only some hosts. Problems that affect every host are
     * already reported as errors in the template.
     */
    private static List<String> possibleExits(CapiObject microvm) {
        return problems(microvm)
                .filter(problem -> problem.rule().effect() == HostRule.Effect.EXITS && !problem.isCertain())
                .map(problem -> describe(microvm, problem))
                .toList();
    }

    private static Stream<HostProblem> problems(CapiObject microvm) {
        return MachineSpecs.problems(MachineSpecs.of(MicrovmMachine.fromTree(microvm.tree())), Optional.empty())
                .stream();
    }

    /** Describes a problem by its template's name, so that it is reported once for all the machines of a pool. */
    private static String describe(CapiObject microvm, HostProblem problem) {
        String template = microvm.annotation(Keys.CLONED_FROM_NAME);
        String source = template.isEmpty() ? microvm.toString() : "Machines of the template " + template;
        return source + ", spec." + MachineSpecs.machineField(problem.field()) + ": " + problem.explanation();
    }

    /** Returns when a condition last changed, which is when the wait that follows it began. */
    static Instant since(CapiObject object, String legacyCondition) {
        return Timestamps.parse(object.legacyCondition(legacyCondition).string("lastTransitionTime"))
                .orElse(object.created());
    }

    static String on(Member member) {
        return member.host().map(host -> " on " + host).orElse("");
    }
}
