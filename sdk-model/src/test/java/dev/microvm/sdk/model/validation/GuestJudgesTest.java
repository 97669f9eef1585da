package dev.microvm.sdk.model.validation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the guest layer with the real programs in the folders of {@code -Djudges}. See {@code
 * .ci/checks/guest-judges}.
 */
@EnabledIfSystemProperty(named = "judges", matches = ".+")
class GuestJudgesTest {
    /** The rules for uncertain cases. They count as a rejection when verdicts are compared, but never give an error. */
    private static final Set<String> UNCERTAIN_RULES = Set.of("argument-unknown", "feature-gate-version");

    private static final String TOKEN = "abcdef.0123456789abcdef";
    private static final Validator VALIDATOR =
            Validator.builder().disable("kube-vip-port").build();

    @TempDir
    Path folder;

    private final List<String> judges = List.of(System.getProperty("judges").split(",", -1));

    private record Trial(String judge, String version, Tree edit, Lab lab, List<Finding> ours) {
        Tree part(String role, String path) {
            return Field.root(lab.byRole().get(role)).at(path).tree();
        }

        boolean isError() {
            return ours.stream().anyMatch(finding -> finding.severity().equals(Severity.ERROR));
        }

        boolean objects() {
            return isError() || ours.stream().anyMatch(finding -> UNCERTAIN_RULES.contains(finding.rule()));
        }
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void agreesWithKubeadmTheKubeletAndJinja() throws IOException {
        GuestMutations mutations = new GuestMutations(
                Long.getLong("seed"),
                listed("(?m)^ {2,6}--(?!(?:config|help|version) )([\\w-]+)"),
                listed("\\s(\\w+)=true\\|false \\("));
        int each = Integer.getInteger("mutations") / 3;
        List<Trial> forKubeadm = trials(mutations, mutations::forKubeadm, each);
        List<Trial> forKubelet = trials(mutations, mutations::forKubelet, each);
        List<Trial> forJinja = trials(mutations, mutations::forJinja, each);

        List<String> wronglyRefused = new ArrayList<>();
        int agreed = compare(
                        "kubeadm",
                        forKubeadm,
                        forKubeadm.parallelStream().map(this::askKubeadm).toList(),
                        wronglyRefused)
                + compare(
                        "the kubelet",
                        forKubelet,
                        forKubelet.parallelStream().map(this::askKubelet).toList(),
                        wronglyRefused)
                + compare("Jinja", forJinja, askJinja(forJinja), wronglyRefused);

        assertThat(wronglyRefused).isEmpty();
        assertThat(agreed).isGreaterThanOrEqualTo((int) Math.ceil(3 * each * 0.99));
    }

    private static int compare(String judge, List<Trial> trials, List<String> refusals, List<String> wronglyRefused) {
        int agreed = 0;
        for (int i = 0; i < trials.size(); i++) {
            Trial trial = trials.get(i);
            String refusal = refusals.get(i);
            String story = "%s %s%n  theirs: %s%n  ours: %s"
                    .formatted(
                            trial.version(),
                            Json.toText(trial.edit()),
                            refusal,
                            trial.ours().stream().map(Finding::message).toList());
            if (trial.objects() != refusal.isEmpty()) {
                agreed++;
            } else if (trial.isError()) {
                wronglyRefused.add(story);
            } else {
                System.out.println(story);
            }
        }
        long refused = refusals.stream().filter(refusal -> !refusal.isEmpty()).count();
        System.out.printf("%s refuses %d of %d, and %d verdicts agree%n", judge, refused, trials.size(), agreed);
        assertThat(refused).isBetween(trials.size() / 5L, trials.size() * 4L / 5);
        return agreed;
    }

    private List<String> listed(String pattern) {
        return judges.stream()
                .flatMap(judge -> Pattern.compile(pattern)
                        .matcher(run("", judge + "/kubelet", "--help"))
                        .results())
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    /** Leaves out the edits that an API server would refuse, since they reach no guest. */
    private List<Trial> trials(GuestMutations mutations, Supplier<Tree> edits, int count) {
        Map<String, String> versions = judges.stream()
                .collect(Collectors.toMap(
                        judge -> judge,
                        judge -> run("", judge + "/kubeadm", "version", "-o", "short")
                                .strip()));
        Set<List<Object>> tried = new HashSet<>();
        List<Trial> trials = new ArrayList<>();
        while (trials.size() < count) {
            String judge = mutations.pick(judges);
            String version = versions.get(judge);
            Tree edit = edits.get();
            Lab lab = Lab.V1BETA1.edit(edit.with("plane spec.version", version).with("workers ~.version", version));
            Report report = VALIDATOR.validate(lab.manifests());
            if (tried.add(List.of(version, edit))
                    && report.errors().stream()
                            .noneMatch(error -> List.of(Layer.SYNTAX, Layer.SCHEMA, Layer.ADMISSION)
                                    .contains(error.layer()))) {
                trials.add(new Trial(
                        judge,
                        version,
                        edit,
                        lab,
                        report.findings().stream()
                                .filter(finding -> finding.layer().equals(Layer.GUEST))
                                .toList()));
            }
        }
        return trials;
    }

    /** Writes the configuration as Cluster API completes it. */
    private String askKubeadm(Trial trial) {
        Tree network = trial.part("cluster", "spec.clusterNetwork");
        Tree cluster = Tree.of(
                "kind",
                "ClusterConfiguration",
                "kubernetesVersion",
                trial.version(),
                "networking",
                Tree.of(
                        "podSubnet", String.join(",", network.strings("pods", "cidrBlocks")),
                        "serviceSubnet", String.join(",", network.strings("services", "cidrBlocks")),
                        "dnsDomain", network.string("serviceDomain")));
        Tree node = Tree.of("name", "node", "criSocket", "unix:///none");
        Tree init = Tree.of(
                "kind",
                "InitConfiguration",
                "nodeRegistration",
                node,
                "localAPIEndpoint",
                Tree.of("advertiseAddress", "192.0.2.7"));
        Tree join = Tree.of(
                "kind",
                "JoinConfiguration",
                "nodeRegistration",
                node,
                "discovery",
                Tree.of(
                        "bootstrapToken",
                        Tree.of(
                                "token",
                                TOKEN,
                                "apiServerEndpoint",
                                "192.0.2.25:6443",
                                "unsafeSkipCAVerification",
                                true)));
        List<Tree> documents = Stream.of(
                        MergePatch.apply(cluster, trial.part("plane", "spec.kubeadmConfigSpec.clusterConfiguration")),
                        MergePatch.apply(init, trial.part("plane", "spec.kubeadmConfigSpec.initConfiguration")),
                        MergePatch.apply(join, trial.part("join", "spec.template.spec.joinConfiguration")))
                .map(document -> document.with("apiVersion", "kubeadm.k8s.io/v1beta3"))
                .toList();
        String output = run(
                Yaml.writeAll(documents), trial.judge() + "/kubeadm", "config", "validate", "--config", "/dev/stdin");
        return output.endsWith("ok\n") ? "" : output;
    }

    /** The kubelet gets as far as its configuration file only if it takes every argument. */
    private String askKubelet(Trial trial) {
        Tree node = trial.part("join", "spec.template.spec.joinConfiguration.nodeRegistration");
        StringBuilder line = new StringBuilder();
        node.tree("kubeletExtraArgs")
                .without("provider-id")
                .forEach((name, value) -> line.append(" --" + name + "=" + value));
        node.trees("taints")
                .forEach(taint -> line.append(" --register-with-taints=%s=%s:%s"
                        .formatted(taint.get("key"), taint.string("value"), taint.get("effect"))));
        String missing = folder.resolve("missing").toString();
        String output = run(
                "",
                Stream.concat(
                                Stream.of(trial.judge() + "/kubelet"),
                                Stream.of(
                                        (line + " --config=" + missing).strip().split("\\s+", -1)))
                        .toArray(String[]::new));
        return output.contains("failed to load kubelet config file")
                ? ""
                : output.lines()
                        .filter(text -> text.contains("fail"))
                        .findFirst()
                        .orElseThrow();
    }

    private List<String> askJinja(List<Trial> trials) {
        List<String> templates = trials.stream()
                .map(trial -> trial.part("join", "spec.template.spec"))
                .map(spec -> "write_files:\n"
                        + spec.trees("files").stream()
                                .map(file -> "-   content: |\n"
                                        + file.string("content").indent(6))
                                .collect(Collectors.joining())
                        + "-   content: |\n      provider-id: microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}\nruncmd:\n"
                        + spec.strings("preKubeadmCommands").stream()
                                .map(command -> "  - " + Json.toText(command) + "\n")
                                .collect(Collectors.joining())
                        + "  - kubeadm join\n")
                .toList();
        return Json.readTree(run(Json.toText(templates), "python3", "-W", "ignore", "../.ci/lib/render_jinja.py"))
                .strings("errors");
    }

    private String run(String input, String... command) {
        try {
            Path file = Files.writeString(Files.createTempFile(folder, "input", ""), input);
            Process process = new ProcessBuilder(command)
                    .redirectInput(file.toFile())
                    .redirectErrorStream(true)
                    .start();
            return new String(process.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
