package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.node.NodeLabels;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for the arguments of the kubelet and the control plane, in the version that the node runs. */
final class ArgumentRules {
    private static final Pattern SECOND_WORD = Pattern.compile("\\s[^\\s-]");
    private static final Pattern QUOTES = Pattern.compile("[\"'\\\\]");
    private static final Pattern MAY_BE_SECRET = Pattern.compile("secret|password|token|key|header");

    static final List<GuestRule> ALL = List.of(
            new GuestRule("argument-name", "An argument's name has no leading dashes.", ArgumentRules::names),
            new GuestRule(
                    "argument-version", "The node's version of Kubernetes has each argument.", ArgumentRules::versions),
            new GuestRule(
                    "argument-unknown",
                    "Each argument and feature gate is one that the validator knows.",
                    ArgumentRules::unknown),
            new GuestRule("argument-value", "The program can parse each argument's value.", ArgumentRules::values),
            new GuestRule(
                    "feature-gate-version",
                    "The node's version of Kubernetes has each feature gate.",
                    ArgumentRules::gates),
            new GuestRule(
                    "node-label", "A kubelet is given only well-formed labels that it may set.", ArgumentRules::labels),
            new GuestRule(
                    "node-taint",
                    "A taint has a well-formed key and value, and a known effect.",
                    ArgumentRules::taints));

    /** An argument or a feature gate, with the program that gets it and its section of the table. */
    private record Given(String program, String section, String name, Field field) {
        Optional<Flags.Flag> flag() {
            return Optional.ofNullable(Flags.of(section).get(name));
        }

        /**
         * Tells whether the program receives the value as written. systemd strips quotes from the kubelet's arguments.
         */
        boolean isLiteral() {
            return NodeSetup.isLiteral(field.string())
                    && !(program.equals(Flags.KUBELET)
                            && QUOTES.matcher(field.string()).find());
        }

        boolean is(String flag) {
            return name.equals(flag) && isLiteral();
        }

        @Override
        public String toString() {
            return (section.equals(program) ? "the argument " : "the feature gate ") + GuestRule.Mistakes.quote(name);
        }
    }

    private ArgumentRules() {}

    private static Stream<Given> of(NodeSetup node, String program, Field list) {
        // The programs read an underscore in a name as a dash.
        return node.arguments(list).stream()
                .filter(argument -> NodeSetup.isLiteral(argument.name()))
                .map(argument -> new Given(program, program, argument.name().replace('_', '-'), argument.value()));
    }

    private static Stream<Given> ofKubelet(NodeSetup node) {
        return of(node, Flags.KUBELET, node.at(node.step().kubeletArguments()));
    }

    private static Stream<Given> arguments(NodeSetup node) {
        return Stream.concat(
                ofKubelet(node),
                Stream.of(Component.values())
                        .flatMap(component ->
                                of(node, component.program(), node.ofControlPlane(component.arguments()))));
    }

    private static Stream<Given> featureGates(NodeSetup node) {
        Field kubeadm = node.ofControlPlane(KubeadmField.FEATURE_GATES);
        return Stream.concat(
                arguments(node)
                        .filter(argument -> argument.is(Flags.GATES))
                        .flatMap(argument -> FlagValues.pairs(argument.field().string())
                                .filter(pair -> pair.size() == 2)
                                .map(pair -> new Given(
                                        argument.program(),
                                        Flags.GATES,
                                        pair.get(0).replaceFirst("^kube:", ""),
                                        argument.field()))),
                kubeadm.tree().keySet().stream()
                        .map(name -> new Given("kubeadm", Flags.KUBEADM_GATES, name, kubeadm.child(name))));
    }

    private static Optional<Integer> minorOf(NodeSetup node) {
        return node.version().filter(version -> version.major() == 1).map(KubernetesVersion::minor);
    }

    private static void names(NodeSetup node, GuestRule.Mistakes found) {
        arguments(node)
                .filter(argument -> argument.name().startsWith("-"))
                .forEach(argument -> found.fails(
                        argument.field(),
                        "kubeadm adds the dashes, so " + argument.program() + " exits on " + argument
                                + "; write the name without them"));
    }

    private static void versions(NodeSetup node, GuestRule.Mistakes found) {
        arguments(node).forEach(argument -> requireInVersion(argument, node, found));
    }

    private static void gates(NodeSetup node, GuestRule.Mistakes found) {
        featureGates(node).forEach(gate -> {
            requireInVersion(gate, node, found);
            if (isOfKubernetes(gate) && minorOf(node).filter(Flags::wasMeasured).isPresent()) {
                found.fails(
                        gate.field(),
                        "kubeadm refuses " + gate
                                + ", which is not one of its own; give it to the programs that have it, in their argument feature-gates");
            }
        });
    }

    private static boolean isOfKubernetes(Given gate) {
        return gate.section().equals(Flags.KUBEADM_GATES)
                && gate.flag().isEmpty()
                && Flags.of(Flags.GATES).containsKey(gate.name());
    }

    private static void requireInVersion(Given given, NodeSetup node, GuestRule.Mistakes found) {
        minorOf(node)
                .ifPresent(minor -> given.flag()
                        .filter(flag -> !flag.isIn(minor))
                        .ifPresent(flag -> {
                            boolean isGone = minor > flag.last();
                            // A patch release may backport a new gate to an older version as part of a fix.
                            boolean isCertain = flag.isMissingIn(minor)
                                    && (isGone || !given.section().equals(Flags.GATES));
                            found.add(
                                    isCertain ? Mistake.Effect.FAILS : Mistake.Effect.HARMS,
                                    given.field(),
                                    given.program() + " 1." + minor + (isCertain ? " exits on " : " may exit on ")
                                            + given
                                            + (isGone
                                                    ? ", which was gone by 1." + flag.goneIn() + "; remove it"
                                                    : ", which is new by 1." + flag.first()
                                                            + "; remove it, or upgrade first"));
                        }));
    }

    private static void unknown(NodeSetup node, GuestRule.Mistakes found) {
        Optional<Integer> minor = minorOf(node);
        boolean isMeasured = minor.filter(Flags::wasMeasured).isPresent();
        Stream.concat(arguments(node), featureGates(node))
                .filter(given -> given.flag().isEmpty()
                        && !given.name().startsWith("-")
                        && !(isMeasured && isOfKubernetes(given)))
                .forEach(given -> found.add(
                        isMeasured && !given.section().equals(Flags.GATES)
                                ? Mistake.Effect.LIKELY_FAILS
                                : Mistake.Effect.HARMS,
                        given.field(),
                        given.program() + " exits on what it does not know, and " + given + " is unknown up to 1."
                                + Flags.newest()
                                + Spelling.closest(given.name(), namesOfSimilarLength(given, minor))
                                        .map(name -> "; did you mean " + name + "?")
                                        .orElse("; check its name")));
    }

    /** Returns the known names of similar length, because there are more gates than the spelling search examines. */
    private static List<String> namesOfSimilarLength(Given given, Optional<Integer> minor) {
        return Flags.of(given.section()).entrySet().stream()
                .filter(row -> Math.abs(row.getKey().length() - given.name().length()) <= 2
                        && minor.map(row.getValue()::isIn).orElse(true))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static void values(NodeSetup node, GuestRule.Mistakes found) {
        boolean isKnown = minorOf(node).filter(minor -> minor <= Flags.newest()).isPresent();
        arguments(node).filter(Given::isLiteral).forEach(argument -> {
            String value = argument.field().string();
            String shown =
                    MAY_BE_SECRET.matcher(argument.name()).find() ? "this value" : GuestRule.Mistakes.quote(value);
            if (argument.program().equals(Flags.KUBELET)
                    && SECOND_WORD.matcher(value).find()) {
                found.fails(
                        argument.field(),
                        "systemd splits the kubelet's arguments at spaces, so it exits on " + shown + " for "
                                + argument.name() + "; take the spaces out");
            } else if (!value.contains(" -")) {
                argument.flag()
                        .flatMap(flag -> FlagValues.expected(
                                argument.name(),
                                flag.type(),
                                argument.program().equals(Flags.KUBELET) ? value.strip() : value))
                        .ifPresent(expected -> found.add(
                                isKnown ? Mistake.Effect.FAILS : Mistake.Effect.HARMS,
                                argument.field(),
                                argument.program() + " exits on " + shown + " for " + argument.name() + "; write "
                                        + expected));
            }
        });
    }

    private static void labels(NodeSetup node, GuestRule.Mistakes found) {
        ofKubelet(node)
                .filter(argument -> argument.name().equals("node-labels"))
                .forEach(argument -> FlagValues.pairs(argument.field().string())
                        .map(pair -> pair.size() == 2 ? pair : List.of(pair.get(0), ""))
                        .filter(pair -> NodeSetup.isLiteral(pair.get(0))
                                && !pair.get(0).contains(" -")
                                && !QUOTES.matcher(pair.get(0)).find())
                        .forEach(pair -> {
                            String key = pair.get(0);
                            String start = "the kubelet exits on the label " + GuestRule.Mistakes.quote(key);
                            if (NodeLabels.stopsKubelet(key)) {
                                found.fails(
                                        argument.field(),
                                        start + ", which it may not set; "
                                                + (NodeLabels.comesFromMachine(key)
                                                        ? "put it in a blueprint's node.labels or the Machine's labels, and Cluster API copies it to the Node"
                                                        : "use a domain of your own"));
                            } else if (argument.isLiteral() && !pair.get(1).contains(" -")) {
                                NodeLabels.problem(key, pair.get(1))
                                        .ifPresent(problem -> found.fails(argument.field(), start + ": " + problem));
                            }
                        }));
    }

    private static void taints(NodeSetup node, GuestRule.Mistakes found) {
        List<Given> flags = ofKubelet(node)
                .filter(argument -> argument.name().equals("register-with-taints"))
                .toList();
        flags.stream()
                .filter(Given::isLiteral)
                .forEach(argument -> FlagValues.items(argument.field().string().strip())
                        .forEach(taint -> {
                            String[] sides = taint.split(":", 2);
                            String[] label = sides[0].split("=", 2);
                            if (sides.length > 1) {
                                taint(argument.field(), label[0], label.length > 1 ? label[1] : "", sides[1], found);
                            } else if (!taint.endsWith("-")) {
                                // A trailing dash requests a taint's removal, which the kubelet reads and ignores.
                                found.fails(
                                        argument.field(),
                                        "the kubelet exits on the taint " + GuestRule.Mistakes.quote(taint)
                                                + ", which has no effect; write key=value:NoSchedule");
                            }
                        }));
        // On a worker, the kubelet argument replaces the list of taints.
        if (flags.isEmpty() || node.isControlPlane()) {
            node.at(node.step().taints())
                    .items()
                    .forEach(taint -> taint(
                            taint,
                            taint.child("key").string(),
                            taint.child("value").string(),
                            taint.child("effect").string(),
                            found));
        }
    }

    private static void taint(Field field, String key, String value, String effect, GuestRule.Mistakes found) {
        if (effect.isEmpty() && NodeLabels.problem(key, value).isEmpty()) {
            found.likelyFails(
                    field,
                    "the API server refuses a Node whose taint " + GuestRule.Mistakes.quote(key)
                            + " has no effect; add one of " + NodeLabels.TAINT_EFFECTS);
        } else if (NodeSetup.isLiteral(key + value + effect)) {
            NodeLabels.problem(key, value)
                    .or(() -> Optional.of("its effect " + GuestRule.Mistakes.quote(effect) + " is not one of "
                                    + NodeLabels.TAINT_EFFECTS)
                            .filter(unused -> !NodeLabels.TAINT_EFFECTS.contains(effect)))
                    .ifPresent(problem -> found.fails(
                            field, "no Node can have the taint " + GuestRule.Mistakes.quote(key) + ": " + problem));
        }
    }
}
