package dev.microvm.sdk.testing.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.admission.CelRules;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import dev.microvm.sdk.model.internal.validation.Input;
import dev.microvm.sdk.model.internal.validation.Problem;
import dev.microvm.sdk.model.internal.validation.Problems;
import dev.microvm.sdk.model.internal.validation.Run;
import dev.microvm.sdk.model.internal.validation.Schemas;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Layer;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.apiserver.RealApiServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MutatedDocumentsTest {
    private static final WriteOptions STRICT =
            WriteOptions.builder().dryRun(true).build();

    /** The field path that the server reports for an error that has none. */
    private static final String NOWHERE = "<nil>";

    @ParameterizedTest
    @ValueSource(strings = {"v1beta1", "v1beta2"})
    void anyValueInAnyPlaceGivesFindingsAndNoException(String version) {
        Mutator mutator = new Mutator(4, ProviderRelease.V0_10_1, ClusterApiVersion.of(version));
        Manifests valid = Manifests.of(mutator.seeds().stream().map(Kinds::read).toList());
        Validator validator = Validator.create();
        assertThat(validator.validate(valid).errors())
                .noneMatch(error -> error.layer().equals(Layer.SCHEMA));

        for (int round = 0; round < 75; round++) {
            Manifests mutated = Manifests.of(mutator.seeds().stream()
                    .map(mutator::mutate)
                    .map(Kinds::read)
                    .toList());
            assertThat(validator.validateUpdate(valid, mutated).errors())
                    .isNotEmpty()
                    .noneMatch(error -> error.message().isBlank());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1beta1", "v1beta2"})
    void aValueOfTheWrongTypeIsFoundInEveryField(String version) {
        Mutator mutator = new Mutator(4, ProviderRelease.V0_10_1, ClusterApiVersion.of(version));
        Validator validator = Validator.create();
        int fields = 0;
        for (Tree seed : mutator.seeds()) {
            for (Field field : scalars(
                            new Field(seed.get("spec"), FieldPath.of("spec")),
                            mutator.schemaOf(seed).property("spec"))
                    .toList()) {
                fields++;
                Manifests broken = Manifests.of(
                        Unstructured.fromTree((Tree) withListAt(field.path().steps(), seed)));
                assertThat(validator.validate(broken).errors())
                        .as("%s %s", seed.get("kind"), field.path())
                        .anyMatch(error -> error.rule().equals("wrong-type")
                                && error.field().equals(field.path().toString()));
            }
        }
        assertThat(fields).isGreaterThan(80);
    }

    private static Object withListAt(List<Object> steps, Object value) {
        if (steps.isEmpty()) {
            return List.of(1L);
        }
        List<Object> rest = steps.subList(1, steps.size());
        if (steps.get(0) instanceof String key) {
            return ((Tree) value).with(key, withListAt(rest, ((Tree) value).get(key)));
        }
        int index = (Integer) steps.get(0);
        List<Object> items = new ArrayList<>((List<?>) value);
        items.set(index, withListAt(rest, items.get(index)));
        return items;
    }

    /** Returns the scalars below a value whose type the schema declares. */
    private static Stream<Field> scalars(Field field, Schema schema) {
        if (schema == null || schema.type().isEmpty()) {
            return Stream.empty();
        }
        if (field.value() instanceof Tree object) {
            return object.keySet().stream().flatMap(key -> scalars(field.child(key), schema.property(key)));
        }
        return field.value() instanceof List
                ? field.items().stream().flatMap(item -> scalars(item, schema.items()))
                : Stream.of(field);
    }

    /**
     * Takes the number of documents from {@code -Dmutations}. With {@code -DupstreamCrds}, the server gets the CRDs in
     * the folders of that directory, and not the bundled ones.
     */
    @ParameterizedTest
    @CsvSource({"v0.10.1, v1beta1, v1.10.5", "v0.4.0, v1beta2, v1.14.0"})
    @EnabledIfSystemProperty(named = "mutations", matches = "\\d+")
    void theSchemaLayerAgreesWithARealServer(String tag, String apiVersion, String clusterApiTag) {
        ProviderRelease release = ProviderRelease.of(tag);
        ClusterApiVersion version = ClusterApiVersion.of(apiVersion);
        RealApiServer.Builder builder = RealApiServer.builder().release(release).clusterApi(version);
        String upstream = System.getProperty("upstreamCrds", "");
        if (!upstream.isEmpty()) {
            Stream.of("capmvm-" + tag, "capi-" + clusterApiTag)
                    .forEach(folder -> builder.addCrds(
                            Manifests.read(Path.of(upstream, folder)).resources()));
        }
        Schemas schemas = new Schemas(release, List.of()).withoutWebhooks();
        Mutator mutator = new Mutator(Long.getLong("seed", 4), release, version);
        int count = Integer.getInteger("mutations") / 2;
        List<String> disagreements = new ArrayList<>();
        Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);

        try (RealApiServer server = builder.start();
                MicrovmClient client = MicrovmClient.builder()
                        .kubeconfigText(server.kubeconfig())
                        .build()) {
            for (int i = 0; i < count; i++) {
                Unstructured document = Unstructured.fromTree(mutator.next());
                Answer theirs = ask(client, document);
                List<Problem> ours = errorsOfForm(schemas, document);
                outcomes.merge(theirs.outcome(), 1, Integer::sum);
                if (!theirs.agreesWith(ours, document, !upstream.isEmpty())) {
                    disagreements.add(theirs + "\n  ours: "
                            + ours.stream()
                                    .map(problem -> problem.field() + ": " + problem.message())
                                    .toList() + "\n  " + Json.toText(document.toTree()));
                }
            }
        }

        System.out.printf(
                "%s, %s: %d of %d agree; %s%n", tag, apiVersion, count - disagreements.size(), count, outcomes);
        assertThat(disagreements).isEmpty();
        assertThat(outcomes).containsKeys(Outcome.ACCEPTED, Outcome.REFUSED);
    }

    private static List<Problem> errorsOfForm(Schemas schemas, Unstructured document) {
        Problems problems = new Problems(problem -> problem.certain()
                && Set.of("syntax", "schema").contains(problem.rule().layer()));
        Run.judge(
                schemas,
                Optional.empty(),
                Input.of(Manifests.of(), ClusterApiVersion.V1BETA1),
                Input.of(Manifests.parse(Manifests.of(document).toJson()), ClusterApiVersion.V1BETA1),
                problems);
        return problems.all();
    }

    private enum Outcome {
        ACCEPTED,
        REFUSED,
        /** The server could not decode the metadata or a built-in kind, and names no path. */
        UNREADABLE
    }

    private record Answer(Outcome outcome, Set<String> fields, String message) {
        boolean agreesWith(List<Problem> ours, Unstructured document, boolean serverHasCel) {
            if (outcome == Outcome.UNREADABLE) {
                return ours.stream()
                        .anyMatch(problem -> problem.rule().id().equals("wrong-type")
                                || problem.rule().id().equals("not-a-resource"));
            }
            // The bundled CRDs hold no CEL, and after certain errors the server runs none. The validator always does.
            boolean skippedCel = !serverHasCel || message.contains("some validation rules were not checked");
            List<FieldError> ofCel = skippedCel ? CelRules.check(Tree.from(document.toTree())) : List.of();
            Set<String> named = ours.stream()
                    .filter(problem ->
                            ofCel.stream().noneMatch(error -> problem.message().endsWith(error.detail())))
                    .map(Problem::field)
                    .collect(Collectors.toSet());
            return named.equals(fields);
        }
    }

    /** An unknown field ends a strict request, so a lenient one then finds the errors behind it. */
    private static Answer ask(MicrovmClient client, Unstructured document) {
        ResourceType<Unstructured> type = ResourceType.of(
                document.apiVersion(), document.kind(), document.kind().toLowerCase(Locale.ROOT) + "s");
        Resources<Unstructured> resources = document.kind().equals("Namespace")
                ? client.resources(type.clusterScoped())
                : client.resources(type).inNamespace("default");
        Set<String> fields = new TreeSet<>();
        String message = "";
        for (WriteOptions options : List.of(STRICT, STRICT.withStrict(false))) {
            try {
                resources.create(document, options);
                break;
            } catch (InvalidException e) {
                message = e.getMessage();
                e.violations().forEach(violation -> fields.addAll(pathOf(violation)));
            } catch (MicrovmException e) {
                // Of an answer about a Secret, the client keeps only the phrases that can hold no value.
                assertThat(e.reason()).isEqualTo(Reason.BAD_REQUEST);
                assertThat(e)
                        .hasMessageFindingMatch(
                                document.kind().equals("Secret")
                                        ? "cannot unmarshal|illegal base64"
                                        : "cannot be handled as");
                return new Answer(Outcome.UNREADABLE, Set.of(), e.getMessage());
            }
        }
        return new Answer(message.isEmpty() ? Outcome.ACCEPTED : Outcome.REFUSED, fields, message);
    }

    /**
     * Returns the path of a violation. If the server gave no field, the message starts with the path in quotes, or has
     * no path at all.
     */
    private static List<String> pathOf(Violation violation) {
        if (!violation.field().equals(NOWHERE)) {
            return List.of(violation.field().replaceFirst("^\\.", ""));
        }
        return Pattern.compile("\"([^\"]+)\" must validate")
                .matcher(violation.message())
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
