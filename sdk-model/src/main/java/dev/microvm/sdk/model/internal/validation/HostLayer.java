package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.host.HostProblem;
import dev.microvm.sdk.model.internal.host.HostRule;
import dev.microvm.sdk.model.internal.host.HostRules;
import dev.microvm.sdk.model.internal.host.MachineSpecs;
import dev.microvm.sdk.model.internal.meta.Field;
import java.util.List;
import java.util.Set;

/** Reports what flintlock makes of the spec that the provider would send it for a machine or a template. */
final class HostLayer {
    /** The provider never sends what these rules refuse, or the schema refuses it first. */
    private static final Set<String> OUT_OF_REACH = Set.of(
            "id-required",
            "name-slash",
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
            "metadata-base64");

    static final List<RuleInfo> RULES = HostRules.ALL.stream()
            .filter(HostLayer::isInReach)
            .map(HostLayer::info)
            .toList();

    private HostLayer() {}

    static void judge(Run run, Subject subject) {
        if (!subject.is(Kind.MICROVM_MACHINE) && !subject.is(Kind.MICROVM_TEMPLATE)) {
            return;
        }
        Field spec = subject.machine().spec();
        MicrovmSpec sent = MachineSpecs.of(
                subject.key().name(), subject.key().namespace(), MicrovmMachineSpec.fromTree(spec.tree()));
        for (HostProblem problem : HostRules.check(sent, run.hostProvider())) {
            if (isInReach(problem.rule())) {
                String field = spec.path() + "." + MachineSpecs.machineField(problem.field());
                run.report(info(problem.rule()), subject, field, problem.isCertain(), problem.explanation());
            }
        }
    }

    private static boolean isInReach(HostRule rule) {
        return !OUT_OF_REACH.contains(rule.id());
    }

    private static RuleInfo info(HostRule rule) {
        return new RuleInfo(rule.id(), RuleInfo.HOST, rule.summary());
    }
}
