package dev.microvm.sdk.model.internal.clusterapi.guest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for bootstrap data as a Jinja template. On any template error, cloud-init drops all of the data. */
final class JinjaRules {
    private static final String DROPS = ", so cloud-init drops all of the bootstrap data";
    private static final String HOW_TO_QUOTE = "to keep it as text, put it between {% raw %} and {% endraw %}";

    /** The variables that cloud-init defines both under {@code v1} and at the top level. */
    private static final Set<String> STANDARD = JinjaExpressions.words(
            "_beta_keys availability_zone cloud_id cloud_name distro distro_release distro_version instance_id kernel_release local_hostname"
                    + " machine platform public_ssh_keys python_version region subplatform system_platform variant");

    /** cloud-init's other variables, and then Jinja's own. */
    private static final Set<String> OTHERS = JinjaExpressions.words(
            "ds v1 base64_encoded_keys sensitive_keys merged_cfg merged_system_cfg sys_info system_info features userdata vendordata"
                    + " range dict lipsum cycler joiner namespace");

    /** The metadata keys that the provider and flintlock give a guest. */
    private static final List<String> METADATA = List.of("instance_id", "local_hostname", "platform", "vm_host");

    private static final Set<String> METHODS = JinjaExpressions.words("get items keys values");

    static final List<GuestRule> ALL = List.of(
            new GuestRule("jinja-syntax", "The bootstrap data is a well-formed Jinja template.", JinjaRules::syntax),
            new GuestRule(
                    "jinja-variable",
                    "Each variable of that template is one that cloud-init or flintlock gives.",
                    JinjaRules::variables));

    /** All texts joined together, since a tag can begin in one and end in another. */
    private record Joined(JinjaSyntax syntax, TreeMap<Integer, Field> fields) {
        static Joined of(NodeSetup node) {
            StringBuilder all = new StringBuilder();
            TreeMap<Integer, Field> fields = new TreeMap<>();
            for (BootstrapData.Text text : BootstrapData.of(node).texts()) {
                if (!text.isTemplate() && !node.kubeadm().isIgnition()) {
                    fields.put(all.length(), text.field());
                    all.append(text.written()).append('\n');
                }
            }
            return new Joined(new JinjaSyntax(all.toString()), fields);
        }

        Field at(int offset) {
            return requireNonNull(fields.floorEntry(offset)).getValue();
        }

        /** Quotes a name from the template, unless it comes from a Secret. */
        String show(int offset, String name) {
            return at(offset).value() instanceof String ? " " + GuestRule.Mistakes.quote(name) : "";
        }

        Stream<JinjaSyntax.Expression> expressions() {
            return syntax.fault().isPresent() ? Stream.empty() : syntax.expressions().stream();
        }
    }

    private JinjaRules() {}

    private static void syntax(NodeSetup node, GuestRule.Mistakes found) {
        Joined data = Joined.of(node);
        data.syntax()
                .fault()
                .ifPresent(
                        fault -> found.fails(data.at(fault.offset()), fault.problem() + DROPS + "; " + HOW_TO_QUOTE));
        data.expressions()
                .forEach(expression -> JinjaExpressions.unknownFilterOrTest(expression.tokens())
                        .ifPresent(filter -> found.fails(
                                data.at(expression.offset()),
                                "Jinja has no such filter or test" + data.show(expression.offset(), filter) + DROPS
                                        + "; " + HOW_TO_QUOTE)));
    }

    private static void variables(NodeSetup node, GuestRule.Mistakes found) {
        Joined data = Joined.of(node);
        data.expressions()
                .forEach(expression -> JinjaExpressions.operands(expression.tokens())
                        .forEach(tokens -> {
                            List<String> path = JinjaExpressions.leadingPath(tokens);
                            int missing = IntStream.range(0, path.size())
                                    .filter(i -> !isDefined(path, i, node))
                                    .findFirst()
                                    .orElse(-1);
                            if (missing < 0 || data.syntax().mayDefine(path.get(0))) {
                                return;
                            }
                            Field field = data.at(expression.offset());
                            String lacks = "the guest has no such variable"
                                    + data.show(expression.offset(), String.join(".", path.subList(0, missing + 1)));
                            String advice = missing > 0
                                    ? "; ds.meta_data has " + String.join(", ", METADATA)
                                    : "; " + HOW_TO_QUOTE;
                            String next = tokens.stream()
                                    .skip(2L * missing + 1)
                                    .findFirst()
                                    .orElse("");
                            if (JinjaExpressions.failsOnUndefined(next)) {
                                found.fails(field, lacks + DROPS + advice);
                            } else if (tokens.size() == expression.tokens().size()
                                    && (next.isEmpty()
                                            || (next.equals("|")
                                                    && !tokens.contains("default")
                                                    && !tokens.contains("d")))) {
                                boolean mustBeValid = next.isEmpty()
                                        && !node.kubeadm().editsConfiguration()
                                        && (field.equals(node.at(node.step().nodeName()))
                                                || field.equals(node.ofControlPlane(
                                                        node.step().advertiseAddress())));
                                found.add(
                                        mustBeValid ? Mistake.Effect.FAILS : Mistake.Effect.HARMS,
                                        field,
                                        lacks + ", so cloud-init writes CI_MISSING_JINJA_VAR in its place"
                                                + (mustBeValid ? ", which kubeadm refuses" : "") + advice);
                            }
                        }));
    }

    private static boolean isDefined(List<String> path, int index, NodeSetup node) {
        String name = path.get(index);
        return (index > 0 && METHODS.contains(name))
                || switch (String.join(".", path.subList(0, Math.min(index, 3)))) {
                    case "" -> STANDARD.contains(name) || OTHERS.contains(name);
                    case "v1" -> STANDARD.contains(name);
                    case "ds" -> name.equals("meta_data") || name.equals("_doc");
                    case "ds.meta_data" ->
                        METADATA.contains(name)
                                || name.equals("dsmode")
                                || name.equals("seedfrom")
                                || (name.equals("cluster_name") && givesClusterName(node.release()));
                    default -> true;
                };
    }

    private static boolean givesClusterName(ProviderRelease release) {
        return ProviderRelease.known().indexOf(release)
                <= ProviderRelease.known().indexOf(ProviderRelease.V0_7_0);
    }
}
