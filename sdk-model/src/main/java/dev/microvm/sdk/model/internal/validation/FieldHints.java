package dev.microvm.sdk.model.internal.validation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import dev.microvm.sdk.model.internal.kubernetes.schema.UnknownField;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out what was meant by a field that the schema lacks. */
final class FieldHints {
    /** Maps flintlock's and Kubernetes' field names to the provider's. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "additionalVolumes", "volumes",
            "interfaces", "networkInterfaces",
            "deviceId", "guestDeviceName",
            "cmdline", "kernelCmdline",
            "memory", "memoryMb",
            "cpu", "vcpu",
            "cpus", "vcpu");

    private final Subject subject;
    private final Schemas.Served served;
    private final ProviderRelease release;

    FieldHints(Subject subject, Schemas.Served served, ProviderRelease release) {
        this.subject = subject;
        this.served = served;
        this.release = release;
    }

    String explain(UnknownField field) {
        List<Object> steps = field.path().steps();
        String name = steps.get(steps.size() - 1).toString();
        if (steps.size() == 1 && name.contains(" ")) {
            return "unknown field; if this is a title line, start it with '#'";
        }
        return "unknown field; "
                + FieldForms.advice(subject, field.path())
                        .or(() -> inOtherReleases(steps, name, field.siblings()))
                        .or(() -> inOtherVersion(steps))
                        .or(() -> similar(name, field.siblings()).map(near -> "did you mean " + near + "?"))
                        .or(() -> misplaced(steps.subList(0, steps.size() - 1), name))
                        .orElse("remove it, since the API server would refuse or drop it");
    }

    private static Optional<String> similar(String name, Set<String> siblings) {
        return Optional.ofNullable(SYNONYMS.get(name))
                .filter(siblings::contains)
                .or(() -> Spelling.closest(name, siblings));
    }

    private Optional<String> inOtherReleases(List<Object> steps, String name, Set<String> siblings) {
        if (!subject.key().group().equals(Key.INFRASTRUCTURE)) {
            return Optional.empty();
        }
        List<ProviderRelease> known = ProviderRelease.known();
        List<ProviderRelease> having = known.stream()
                .filter(other -> has(BundledCrds.provider(other), steps))
                .toList();
        if (having.isEmpty()) {
            return Optional.empty();
        }
        if (!served.bundled()) {
            return Optional.of("the supplied CRD lacks it, though provider releases " + having + " have it");
        }
        Optional<ProviderRelease> later =
                having.stream().filter(other -> other.compareTo(release) > 0).findFirst();
        if (later.isPresent()) {
            return Optional.of(
                    "it needs provider release " + later.get() + " or later, and this is judged as " + release);
        }
        ProviderRelease removal = known.get(known.indexOf(having.get(having.size() - 1)) + 1);
        return Optional.of("provider release " + removal
                + similar(name, siblings)
                        .map(near -> " replaced it with " + near)
                        .orElse(" removed it"));
    }

    private Optional<String> inOtherVersion(List<Object> steps) {
        return Layout.of(subject.given())
                .flatMap(layout -> ClusterApiVersion.known().stream()
                        .filter(version -> !subject.given().string("apiVersion").endsWith("/" + version))
                        .filter(version -> has(BundledCrds.clusterApi(version), steps))
                        .findFirst())
                .map(version -> "it belongs to " + version + " of this kind; change the field or the apiVersion");
    }

    /** Looks for the field one level down and one level up, in case it was wrongly indented. */
    private Optional<String> misplaced(List<Object> parentSteps, String name) {
        Schema above = null;
        Schema parent = served.schema().root();
        for (Object step : parentSteps) {
            above = step instanceof Integer ? above : parent;
            parent = step instanceof Integer ? parent.items() : parent.field(step.toString());
            if (parent == null) {
                return Optional.empty();
            }
        }
        for (String sibling : parent.propertyNames()) {
            Schema child = requireNonNull(parent.property(sibling));
            Schema inside = child.items() == null ? child : child.items();
            if (!sibling.equals("status") && inside.property(name) != null) {
                return Optional.of("it belongs under " + sibling + ", so check the indentation");
            }
        }
        String synonym = SYNONYMS.get(name);
        if (above != null && synonym != null && above.property(synonym) != null) {
            return Optional.of("write it one level up, as " + synonym);
        }
        return above != null && above.property(name) != null
                ? Optional.of("it belongs one level up, so check the indentation")
                : Optional.empty();
    }

    private boolean has(List<Tree> crds, List<Object> steps) {
        for (Tree crd : crds) {
            if (crd.string("spec", "names", "kind").equals(subject.key().kind())) {
                Tree schema = crd.trees("spec", "versions").get(0).tree("schema", "openAPIV3Schema");
                for (Object step : steps) {
                    schema =
                            step instanceof Integer ? schema.tree("items") : schema.tree("properties", step.toString());
                }
                return !schema.isEmpty();
            }
        }
        return false;
    }
}
