package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.flintlock.HostProblem;
import dev.microvm.sdk.model.internal.flintlock.HostRule;
import dev.microvm.sdk.model.internal.flintlock.HostRules;
import dev.microvm.sdk.model.internal.flintlock.HypervisorRules;
import dev.microvm.sdk.model.internal.flintlock.MachineSpecs;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Reports how flintlock would handle the spec that the provider sends for a machine or a template. */
final class HostLayer {
    /** The provider never sends what these rules refuse, or the schema refuses it first. */
    private static final Set<String> UNREACHABLE_RULES = Set.of(
            "id-required",
            "name-slash",
            "name-backslash",
            "name-length",
            "name-syntax",
            "kernel-empty",
            "cpu-config",
            "cloudhypervisor-kvm",
            "interface-required",
            "interface-type",
            "network-config",
            "virtiofs-root",
            "root-volume-required",
            "root-volume-source",
            "meta-data",
            "metadata-base64",
            "vendor-data-mounts",
            "vendor-data-form",
            "vendor-data-lost",
            "cloudhypervisor-mac",
            "guest-agent-socket",
            // This rule depends on the bootstrap data, which does not exist until Cluster API has written it.
            "firecracker-metadata");

    /** A placeholder with the length of the suffix that Cluster API appends to an owner's name. */
    private static final String RANDOM_SUFFIX = "-xxxxx";

    static final List<RuleInfo> RULES = HostRules.ALL.stream()
            .filter(HostLayer::isReachable)
            .map(HostLayer::info)
            .toList();

    private HostLayer() {}

    static void judge(Run run, Subject subject) {
        if (!subject.is(Kind.MICROVM_MACHINE) && !subject.is(Kind.MICROVM_TEMPLATE)) {
            return;
        }
        Field spec = subject.machine().spec();
        MicrovmSpec sent = MachineSpecs.of(
                longestMachineName(run, subject), subject.key().namespace(), MicrovmMachineSpec.fromTree(spec.tree()));
        boolean providerKnown = sent.provider().or(run::hostProvider).isPresent();
        for (HostProblem problem : MachineSpecs.problems(sent, run.hostProvider())) {
            // Long names are usual, and harmless on the usual provider.
            boolean unlikely = problem.rule().equals(HypervisorRules.API_SOCKET) && !providerKnown;
            if (isReachable(problem.rule()) && !unlikely) {
                String field = spec.path() + "." + MachineSpecs.machineField(problem.field());
                run.report(info(problem.rule()), subject, field, problem.isCertain(), problem.explanation());
            }
        }
    }

    /**
     * Returns the longest machine name. Machines are named after the object that uses the template, and a pool's after
     * a MachineSet that is named after the pool.
     */
    private static String longestMachineName(Run run, Subject subject) {
        if (subject.is(Kind.MICROVM_MACHINE)) {
            return subject.key().name();
        }
        return run.current().referrersOf(subject).stream()
                .filter(owner -> !owner.at(GroupField.NAMING_TEMPLATE).isPresent())
                .map(owner -> owner.key().name() + RANDOM_SUFFIX.repeat(owner.is(Kind.DEPLOYMENT) ? 2 : 1))
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }

    private static boolean isReachable(HostRule rule) {
        return !UNREACHABLE_RULES.contains(rule.id());
    }

    private static RuleInfo info(HostRule rule) {
        return new RuleInfo(rule.id(), RuleInfo.HOST, rule.summary());
    }
}
