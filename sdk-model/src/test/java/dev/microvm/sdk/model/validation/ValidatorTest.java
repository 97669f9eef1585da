package dev.microvm.sdk.model.validation;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineTemplate;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidatorTest {
    private static final Validator VALIDATOR = Validator.create();
    private static final String MACVTAP = "small ~.networkInterfaces.0.type: macvtap";

    private static Report validate(byte[] file) {
        return VALIDATOR.validate(Manifests.read(new ByteArrayInputStream(file), "lab.yaml"));
    }

    @Test
    void aGoodClusterGetsNoFindingInEitherVersion() {
        assertThat(validate(Lab.TEXT.getBytes(UTF_8))).hasToString("No findings.");
        assertThat(VALIDATOR.validate(Lab.V1BETA2.manifests()).findings()).isEmpty();
        assertThat(VALIDATOR
                        .validateUpdate(Lab.V1BETA1.manifests(), Lab.V1BETA2.manifests())
                        .findings())
                .isEmpty();
    }

    @Test
    void reportsEveryLayerAtOnceInTheOrderOfTheFile() {
        String text = Lab.TEXT
                .replace("10.11.0.0/16", "10.10.1.0/24")
                .replace("controlplaneAllowed: false", "controlPlaneAllowed: false")
                .replace("replicas: 3", "replicas: 2")
                .replace("memoryMb: 2048", "memoryMb: 65536")
                .replace("  mesh.yaml", "\tmesh.yaml");

        Report report = validate(("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_16LE));

        assertThat(report.findings())
                .extracting(
                        Finding::layer,
                        Finding::document,
                        f -> text.lines().toList().get(f.line() - 1).strip())
                .containsExactly(
                        tuple(Layer.CLUSTER, 0, "cidrBlocks: [10.10.1.0/24]"),
                        tuple(Layer.SCHEMA, 1, "controlPlaneAllowed: false"),
                        tuple(Layer.ADMISSION, 4, "replicas: 2"),
                        tuple(Layer.HOST, 7, "memoryMb: 65536"),
                        tuple(Layer.SYNTAX, 11, "mesh.yaml: \"# a CNI\""));
        assertThat(report.findings().get(1))
                .hasToString("lab.yaml:33: error: MicrovmCluster lab: spec.placement.staticPool.hosts[1]"
                        + ".controlPlaneAllowed: unknown field; did you mean controlplaneAllowed? [unknown-field]");
        assertThat(((Tree) ((List<?>) Json.read(report.toJson().getBytes(UTF_8))).get(0)).keySet())
                .containsExactly(
                        "file",
                        "line",
                        "document",
                        "kind",
                        "namespace",
                        "name",
                        "field",
                        "severity",
                        "layer",
                        "rule",
                        "message");
    }

    @Test
    void aMalformedFieldIsReportedOnce() {
        Lab lab = Lab.V1BETA1.edit("{small ~.memoryMb: 512, small ~.kernel: null, small ~.colour: red}");
        assertThat(VALIDATOR.validate(lab.manifests()).findings())
                .map(Finding::rule)
                .containsExactlyInAnyOrder("invalid-value", "required-field", "unknown-field");
    }

    @Test
    void theNumberOfFindingsIsCapped() {
        String machine =
                "{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachine, spec: {volumes: [%s]}}";
        assertThat(VALIDATOR
                        .validate(Manifests.parse(machine.formatted("{a: 1}, ".repeat(1500))))
                        .errors())
                .filteredOn(finding -> finding.rule().equals("unknown-field"))
                .hasSize(1000)
                .filteredOn(finding -> finding.message().endsWith("left out)"))
                .hasSize(1);
        assertThat(VALIDATOR
                        .validate(Manifests.parse(machine.formatted("1, ".repeat(100_000))))
                        .errors())
                .map(Finding::rule)
                .containsExactly("too-large");
    }

    @Test
    void serverAddedFieldsDoNotAffectFindings() {
        Lab stored = Lab.V1BETA1.edit("""
                pool metadata.uid: 5c0e
                pool metadata.resourceVersion: "12"
                pool metadata.generation: 3
                pool metadata.creationTimestamp: "2026-01-01T00:00:00Z"
                pool metadata.managedFields: [{manager: kubectl, operation: Update, fieldsV1: {"f:spec": {}}}]
                pool status: {ready: true}
                """);
        assertThat(VALIDATOR.validate(stored.manifests()).findings()).isEmpty();
        assertThat(VALIDATOR
                        .validateUpdate(stored.manifests(), Lab.V1BETA1.manifests())
                        .findings())
                .isEmpty();
    }

    @Test
    void onlyErrorsAreThrown() {
        Manifests macvtap = Lab.V1BETA1.edit(MACVTAP).manifests();
        Report unsure = VALIDATOR.validate(macvtap);
        unsure.throwIfErrors();
        assertThat(unsure.warnings()).hasSize(1);

        Report sure = VALIDATOR.toBuilder()
                .hostProvider(VmProvider.FIRECRACKER)
                .build()
                .validate(macvtap);
        assertThatExceptionOfType(InvalidException.class)
                .isThrownBy(sure::throwIfErrors)
                .withMessageContaining("MicrovmMachineTemplate lab-small")
                .satisfies(e -> assertThat(e.violations()).map(Violation::code).containsExactly("firecracker-macvtap"));
    }

    @Test
    void aRuleCanBeSwitchedOffForARunOrForOneObject() {
        Lab both = Lab.V1BETA1.edit(MACVTAP).edit(MACVTAP.replace("small", "big"));
        Validator lenient = Validator.builder().disable("firecracker-macvtap").build();
        assertThat(lenient.validate(both.manifests()).findings()).isEmpty();

        Tree annotations = Tree.of(Validator.IGNORE_ANNOTATION, "no-cni, firecracker-macvtap");
        Lab annotated = both.edit(Tree.of("small metadata.annotations", annotations));
        assertThat(VALIDATOR.validate(annotated.manifests()).findings())
                .map(Finding::name)
                .containsExactly("lab-big");

        assertThatIllegalArgumentException()
                .isThrownBy(Validator.builder().disable("no-cin")::build)
                .withMessageContaining("did you mean no-cni?");
    }

    @Test
    void callersCanAddRules() {
        Rule small = Rule.of("acme-small", MicrovmMachineTemplate.TYPE, (template, context) -> {
            if (template.spec().template().orElseThrow().spec().vcpu().orElse(0L) > 2) {
                context.error(
                        "spec.template.spec.vcpu",
                        "one of " + context.manifests().resources().size());
            }
        });
        Validator validator = Validator.builder().addRule(small).build();

        assertThat(validator.validate(Manifests.parse(Lab.TEXT)).errors())
                .extracting(Finding::name, Finding::line, Finding::rule, Finding::message)
                .containsExactly(tuple("lab-big", 80, "acme-small", "one of 12"));
        assertThatIllegalArgumentException().isThrownBy(validator.toBuilder().addRule(small)::build);
    }

    @Test
    void aRuleForEveryKindCanWarn() {
        Rule any = Rule.of("acme-any", (object, context) -> context.warning("", "seen"));
        Manifests secret = Manifests.parse("# note\n{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: b}}");

        assertThat(Validator.builder().addRule(any).build().validate(secret).findings())
                .extracting(Finding::severity, Finding::namespace, Finding::line)
                .containsExactly(tuple(Severity.WARNING, "b", 2));
        assertThat(secret.documents().get(0).line()).isEqualTo(2);
    }

    @Test
    void oneObjectIsValidatedAsAnUpdateOfAnother() {
        Resource before = Kinds.read(Lab.V1BETA1.byRole().get("small"));
        Resource after = Kinds.read(Lab.V1BETA1.edit("small ~.vcpu: 3").byRole().get("small"));

        assertThat(VALIDATOR.validateUpdate(before, before)).isEqualTo(VALIDATOR.validate(before));
        assertThat(VALIDATOR.validateUpdate(before, after).findings())
                .hasSizeGreaterThan(VALIDATOR.validate(after).findings().size());
    }

    @Test
    void suppliedCrdsReplaceTheBundledOnes() {
        List<Resource> old = BundledCrds.provider(ProviderRelease.V0_8_0).stream()
                .map(Kinds::read)
                .toList();
        List<Resource> onlyNew = BundledCrds.clusterApi(ClusterApiVersion.V1BETA2).stream()
                .map(Kinds::read)
                .toList();
        Validator validator = Validator.builder().addCrds(old).addCrds(onlyNew).build();

        assertThat(validator
                        .validate(Lab.V1BETA2
                                .edit("small ~.provider: firecracker")
                                .manifests())
                        .findings())
                .extracting(Finding::field)
                .containsExactly("spec.template.spec.provider");
        assertThat(validator.validate(Lab.V1BETA1.manifests()).errors())
                .map(Finding::rule)
                .containsOnly("unknown-kind");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stringData: {a: x, hunter2}", "stringData:\n  a:hunter2: x: y", "stringData:\n  a: {hunter2}",
                        "stringData:\n  a: *hunter2", "stringData:\n  a: !hunter2 x",
                "stringData:\n  a: \"x\\hunter2\"", "stringData:\n  a: [hunter2]", "stringData: hunter2",
                        "stringData: [a=hunter2]", "stringData:\n  a: x${hunter2}",
                "stringData:\n  a: x${hunter2", "stringData:\n  a: @hunter2", "data:\n  a: hunter2!",
                        "data:\n  a: {hunter2: 1, hunter2: 2}"
            })
    void nothingQuotesASecretsValue(String data) {
        Manifests secret = Template.parse("apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n" + data)
                .render(Map.of());

        Report report = VALIDATOR.validate(secret);

        assertThat(report.toJson() + catchThrowable(secret::resources)).doesNotContain("unter2");
    }

    @Test
    void anEscapedVariableIsLeftForTheGuest() {
        String text = Lab.TEXT
                .replace("- kube-vip manifest", "- echo $${NODE_NAME}\n    - kube-vip manifest")
                .replace("ignorePreflightErrors:", "name: $${NODE_NAME}\n        ignorePreflightErrors:");

        assertThat(VALIDATOR.validate(Template.parse(text).render(Map.of())).findings())
                .isEmpty();
    }

    @Test
    void aBrokenCrdAmongTheFilesGivesAFinding() {
        Report report = VALIDATOR.validate(Manifests.parse("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                spec:
                  group: acme.example
                  names: {kind: Rack}
                  versions:
                  - name: v1
                    served: true
                    subresources: {scale: {specReplicasPath: x}}
                    schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, pattern: "("}, b: 3}}}
                ---
                {apiVersion: acme.example/v1, kind: Rack, metadata: {name: a}, a: x, b: 1}
                """));
        assertThat(report.findings()).map(Finding::kind).contains("Rack");
    }

    @Property(seed = "4", tries = 300)
    void anyBytesGiveDocumentsOrAFinding(@ForAll byte[] bytes) {
        Manifests manifests = Manifests.read(new ByteArrayInputStream(bytes), "noise");
        assertThat(VALIDATOR.validate(manifests).hasErrors()
                        || !manifests.resources().isEmpty())
                .isTrue();
    }

    @Property(seed = "4", tries = 300)
    void aDamagedFileGivesDocumentsOrAFinding(@ForAll long seed) {
        Random random = new Random(seed);
        String symbols = "\n\n\t :-#&*!|>'\"%@`{}[],?\\$~01";
        StringBuilder text = new StringBuilder(Lab.TEXT);
        for (int i = 0; i < 12; i++) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), String.valueOf(symbols.charAt(random.nextInt(symbols.length()))));
        }
        Manifests manifests = Template.parse(text.toString()).render(Map.of());
        Report report = VALIDATOR.validateUpdate(Lab.V1BETA1.manifests(), manifests);
        assertThat(report.hasErrors() || !manifests.resources().isEmpty()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            infrastructure.cluster.x-k8s.io/v1alpha1 | MicrovmMachine | kernelCmdline: console=ttyS0 ro | a map, as in {console: "...", ro: "..."}
            bootstrap.cluster.x-k8s.io/v1beta2 | KubeadmConfig | joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {v: "2"}}} | [{name: v, value: "..."}]
            bootstrap.cluster.x-k8s.io/v1beta1 | KubeadmConfig | joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: v, value: "2"}]}} | {v: "..."}
            """)
    void aFieldInAnotherFormIsShownTheRightOne(String apiVersion, String kind, String spec, String advice) {
        Report report = Validator.create()
                .validate(Manifests.parse(
                        "apiVersion: %s\nkind: %s\nmetadata: {name: a}\nspec: {%s}".formatted(apiVersion, kind, spec)));

        assertThat(report.errors())
                .map(Finding::message)
                .anyMatch(message -> message.contains(advice))
                .noneMatch(message -> message.contains("remove it"));
    }
}
