package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.node.Hostnames;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rule against names that give several machines one hostname, so that only the first can join. */
final class HostnameChecks {
    static final Check CHECK = Check.of(
            Hostnames.RULE,
            "The machines of a cluster differ in their names before the first dot, since that part is the hostname.",
            HostnameChecks::check);

    /** An action of a naming template, or the text between two. */
    private static final Pattern PART = Pattern.compile("\\{\\{([^{}]*+)}}|[^{]++");

    /** How many characters of an overlong name Cluster API keeps before it appends random ones. */
    private static final int KEPT_OF_LONG_NAME = 58;

    private HostnameChecks() {}

    private static void check(Check.Scope scope) {
        Stream.of(Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE_SET)
                .flatMap(scope.objects()::all)
                .filter(owner -> usesDefaultHostname(owner, scope.objects()))
                .forEach(owner -> generatedNames(owner, scope));
        Map<List<String>, String> taken = new HashMap<>();
        scope.objects()
                .all(Kind.MACHINE)
                .filter(machine -> usesDefaultHostname(machine, scope.objects()))
                .forEach(machine -> givenName(machine, taken, scope));
    }

    private static boolean usesDefaultHostname(Subject owner, Inventory objects) {
        Optional<Subject> bootstrap = owner.is(Kind.CONTROL_PLANE)
                ? Optional.of(owner)
                : objects.find(owner.target(MachineField.BOOTSTRAP_REF.in(owner.root())));
        return NodeChecks.runsOnMicrovms(owner)
                && bootstrap
                        .map(Subject::kubeadm)
                        .filter(KubeadmSpec::namesNodesItself)
                        .isEmpty();
    }

    /** Follows the naming template up to its random part. A dot before that cuts the random part off. */
    private static void generatedNames(Subject owner, Check.Scope scope) {
        Field template = owner.at(GroupField.NAMING_TEMPLATE);
        Matcher parts = PART.matcher(template.string().isEmpty() ? "{{ .owner.name }}" : template.string());
        StringBuilder name = new StringBuilder();
        while (parts.find()) {
            String action = parts.group(1);
            if (action != null && action.contains(".random")) {
                return;
            }
            Field source = template;
            String text = parts.group();
            if (action != null && action.contains(".cluster.name")) {
                text = owner.is(Kind.CONTROL_PLANE)
                        ? scope.objects()
                                .clusterOf(owner)
                                .map(cluster -> cluster.key().name())
                                .orElse("")
                        : owner.at(ClusterField.NAME_IN_MEMBER).string();
            } else if (action != null) {
                source = owner.at("metadata.name");
                text = source.string();
            }
            name.append(text);
            int dot = name.indexOf(".");
            if (dot >= 0 && dot < KEPT_OF_LONG_NAME) {
                report(owner, source, "each of its machines", name.toString(), scope);
                return;
            }
        }
    }

    private static void givenName(Subject machine, Map<List<String>, String> taken, Check.Scope scope) {
        Field name = MachineField.INFRASTRUCTURE_REF.in(machine.root()).child("name");
        String first = taken.putIfAbsent(
                List.of(
                        machine.key().namespace(),
                        machine.at(ClusterField.NAME_IN_MEMBER).string(),
                        Hostnames.of(name.string())),
                name.string());
        if (first != null && !first.equals(name.string())) {
            report(machine, name, "this machine, like " + first + ",", name.string(), scope);
        }
    }

    private static void report(Subject owner, Field source, String who, String name, Check.Scope scope) {
        // An existing object cannot be renamed, so an error would block every change to it.
        scope.report(
                scope.run().previous().find(owner.key()).isEmpty(),
                owner,
                source,
                "a hostname ends at the first dot, so " + who + " gets the hostname \"" + Hostnames.of(name)
                        + "\" and only one can join the cluster; write '-' for '.'");
    }
}
