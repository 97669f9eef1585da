package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.admission.AdmissionRule;
import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/** Reports what the webhooks refuse. */
final class AdmissionLayer {
    static final List<RuleInfo> RULES =
            Webhooks.RULES.stream().map(AdmissionLayer::info).toList();

    private AdmissionLayer() {}

    /** Returns what the webhooks refuse in an object. */
    static List<Webhooks.Breach> breaches(Run run, Subject subject) {
        Tree old = run.earlier(subject).map(earlier -> earlier.root().tree()).orElse(null);
        return Webhooks.check(subject.root().tree(), old);
    }

    static void report(Run run, Subject subject, Webhooks.Breach breach) {
        String field = asWritten(breach.error().path().toString(), subject);
        // An object without a namespace may yet be applied to the one that its reference names.
        boolean mayMatch = field.endsWith(".namespace")
                && subject.given().string("metadata", "namespace").isEmpty();
        String message = breach.error().detail() + "; " + breach.rule().advice();
        run.report(info(breach.rule()), subject, field, !mayMatch && !breach.dependsOnFeatureGate(), message);
    }

    /** Maps the webhook's name for a field to its real path, since the webhooks report a few under other names. */
    private static String asWritten(String field, Subject subject) {
        if (field.equals("dns.imageTag")) {
            return "spec.kubeadmConfigSpec.clusterConfiguration." + field;
        }
        return field.replace(".file.kubeconfig.", ".file.kubeConfig.")
                .replace(
                        "spec.machineTemplate.infrastructure.",
                        MachineField.INFRASTRUCTURE_REF.in(subject.root()).path() + ".");
    }

    private static RuleInfo info(AdmissionRule rule) {
        return new RuleInfo(rule.id(), RuleInfo.ADMISSION, rule.summary());
    }
}
