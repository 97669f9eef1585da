package dev.microvm.sdk.model.validation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import dev.microvm.sdk.model.internal.validation.FileSets;
import dev.microvm.sdk.model.internal.validation.ForeignKinds;
import dev.microvm.sdk.model.internal.validation.Input;
import dev.microvm.sdk.model.internal.validation.Item;
import dev.microvm.sdk.model.internal.validation.Problems;
import dev.microvm.sdk.model.internal.validation.RuleInfo;
import dev.microvm.sdk.model.internal.validation.Run;
import dev.microvm.sdk.model.internal.validation.Schemas;
import dev.microvm.sdk.model.manifest.Manifests;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, offline and in one pass, the mistakes that would make an API server, its webhooks, the provider or a flintlock
 * host fail.
 *
 * <p>Bad input gives findings, never an exception. A validator compiles each schema once, so keep it for reuse.
 */
public final class Validator {
    /** The annotation that switches rules off for one object. Its value is a comma-separated list of rule ids. */
    public static final String IGNORE_ANNOTATION = "microvm.dev/ignore-rules";

    private static final Manifests NONE = Manifests.of();

    private final Builder settings;
    private final Schemas schemas;

    private Validator(Builder settings, Schemas schemas) {
        this.settings = settings;
        this.schemas = schemas;
    }

    /** Returns a validator for provider release v0.10.1 that knows nothing of the hosts. */
    public static Validator create() {
        return builder().build();
    }

    /** Returns a builder with the settings of {@link #create()}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a builder with this validator's settings. */
    public Builder toBuilder() {
        return settings.copy();
    }

    /**
     * Returns a validator that checks blueprints only for this version of Cluster API. It shares this one's schemas.
     */
    public Validator withClusterApi(ClusterApiVersion version) {
        Builder copy = settings.copy();
        copy.clusterApi = requireNonNull(version, "version");
        return new Validator(copy, schemas);
    }

    /** Validates one object. The objects that it refers to are not available, so its references produce warnings. */
    public Report validate(Resource resource) {
        return validate(Manifests.of(resource));
    }

    /**
     * Validates the objects that a blueprint renders. Where possible, a finding names the blueprint's own field.
     *
     * <p>Without {@link #withClusterApi}, it validates them for both Cluster API versions, and a finding that applies
     * to only one says so. A finding that applies only to v1beta2 is then a warning.
     */
    public Report validate(ClusterBlueprint blueprint) {
        return inEachVersion(true, version -> judge(Input.of(NONE, version), Input.of(blueprint, version), NONE));
    }

    /**
     * Validates documents as one set of objects to create. A CRD among them is used to validate the objects of its
     * kind, and a blueprint among them is replaced by the objects that it renders.
     */
    public Report validate(Manifests manifests) {
        return validateUpdate(NONE, manifests);
    }

    /**
     * Validates the manifests in some files and folders. All objects whose kinds have no schema share a single warning.
     *
     * @throws UncheckedIOException if a file or a folder cannot be opened
     */
    public Report validate(Repository repository) {
        return validateUpdate(Repository.of(), repository);
    }

    /**
     * Validates a repository as an update of a previous one. If both are {@linkplain Repository#recursive() recursive},
     * each cluster replaces the one with its name in the same subfolder.
     *
     * @throws IllegalArgumentException if only one of the two is recursive, and the previous one is not empty
     * @throws UncheckedIOException if a file or a folder cannot be opened
     */
    public Report validateUpdate(Repository previous, Repository current) {
        if (!previous.choice().roots().isEmpty()
                && previous.choice().recursive() != current.choice().recursive()) {
            throw new IllegalArgumentException("Either both repositories are recursive, or neither is");
        }
        FileSets before = FileSets.read(previous.choice(), schemas);
        FileSets now = FileSets.read(current.choice(), schemas);
        return inEachVersion(now.hasBlueprint(), version -> judge(before, now, version))
                .withSkipped(now.skipped());
    }

    /** Validates a change to one object. */
    public Report validateUpdate(Resource previous, Resource current) {
        return validateUpdate(Manifests.of(previous), Manifests.of(current));
    }

    /**
     * Validates documents as the replacement of a previous set. An object with the same group, kind, namespace and name
     * in both is an update; one only in {@code previous} counts as removed.
     */
    public Report validateUpdate(Manifests previous, Manifests current) {
        return inEachVersion(
                Input.hasBlueprint(current),
                version -> judge(Input.of(previous, version), Input.of(current, version), current));
    }

    private Report inEachVersion(boolean hasBlueprint, Function<ClusterApiVersion, List<Finding>> judge) {
        List<ClusterApiVersion> versions =
                settings.clusterApi == null ? schemas.clusterApiVersions() : List.of(settings.clusterApi);
        List<Finding> first = judge.apply(versions.get(0));
        return Report.of(
                hasBlueprint && versions.size() > 1
                        ? VersionFindings.merge(versions.get(0), first, versions.get(1), judge.apply(versions.get(1)))
                        : first);
    }

    private List<Finding> judge(Input before, Input now, Manifests current) {
        Problems problems = new Problems(Findings.wanted(settings.disabled));
        judge(before, now, problems);
        return Findings.inOrder(problems.all(), current.documents());
    }

    private List<Finding> judge(FileSets before, FileSets now, ClusterApiVersion version) {
        ForeignKinds foreign = new ForeignKinds();
        Set<Finding> seen = new HashSet<>();
        // An object that several clusters use is in each of their sets.
        Problems problems = new Problems(problem -> !foreign.absorbs(problem) && seen.add(Findings.of(problem)));
        now.forEach(
                before,
                version,
                set -> judge(
                        set.previous(),
                        set.current(),
                        problems.only(Findings.wanted(settings.disabled)
                                .and(problem -> set.reported().test(problem.document())))));
        return Findings.inOrderOfFiles(
                Stream.concat(problems.all().stream(), foreign.summary().stream())
                        .map(Findings::of)
                        .toList(),
                now.names());
    }

    private void judge(Input before, Input now, Problems problems) {
        Run.judge(schemas, Optional.ofNullable(settings.hostProvider), before, now, problems);
        Manifests readable =
                Manifests.of(now.items().stream().map(Item::resource).toList());
        for (Rule rule : settings.rules) {
            now.items().forEach(item -> rule.run(item, readable, problems));
        }
    }

    /** Collects a validator's settings. It is not safe to share between threads. */
    public static final class Builder {
        private final List<Tree> crds = new ArrayList<>();
        private final List<Rule> rules = new ArrayList<>();
        private final Set<String> disabled = new HashSet<>();
        private ProviderRelease release = ProviderRelease.V0_10_1;
        private @Nullable VmProvider hostProvider;
        private @Nullable ClusterApiVersion clusterApi;

        private Builder() {}

        /** Sets the provider release whose schemas objects are validated against. */
        public Builder release(ProviderRelease release) {
            this.release = requireNonNull(release, "release");
            return this;
        }

        /**
         * Sets the hosts' default hypervisor. For a machine that names none, each warning that depends on the
         * hypervisor becomes an error or goes away.
         *
         * @throws IllegalArgumentException if it is neither Firecracker nor Cloud Hypervisor
         */
        public Builder hostProvider(VmProvider provider) {
            if (!provider.equals(VmProvider.FIRECRACKER) && !provider.equals(VmProvider.CLOUD_HYPERVISOR)) {
                throw new IllegalArgumentException(
                        "A host's provider is firecracker or cloudhypervisor, not \"" + provider + '"');
            }
            this.hostProvider = provider;
            return this;
        }

        /**
         * Adds the CustomResourceDefinitions among these objects, which may come from files or from a live cluster.
         * Each replaces the bundled schemas of its kind, in every version. Their CEL rules run if {@code dev.cel:cel}
         * is on the class path, and are reported as not run if it is absent.
         */
        public Builder addCrds(List<? extends Resource> objects) {
            crds.addAll(Schemas.crdsIn(objects.stream().map(Resource.class::cast)));
            return this;
        }

        /** Adds a rule, which runs after the built-in ones. */
        public Builder addRule(Rule rule) {
            rules.add(requireNonNull(rule, "rule"));
            return this;
        }

        /** Switches a rule off for every object. {@link #IGNORE_ANNOTATION} does so for one. */
        public Builder disable(String ruleId) {
            disabled.add(requireNonNull(ruleId, "ruleId"));
            return this;
        }

        /**
         * Returns the validator.
         *
         * @throws IllegalArgumentException if two rules have the same id, or a disabled id belongs to no rule
         */
        public Validator build() {
            Set<String> ids = Run.RULES.stream().map(RuleInfo::id).collect(Collectors.toCollection(LinkedHashSet::new));
            for (Rule rule : rules) {
                if (!ids.add(rule.id())) {
                    throw new IllegalArgumentException("There is already a rule with the id " + rule.id());
                }
            }
            for (String id : disabled) {
                if (!ids.contains(id)) {
                    throw new IllegalArgumentException("No rule has the id " + id + Spelling.suggestion(id, ids));
                }
            }
            return new Validator(copy(), new Schemas(release, crds));
        }

        private Builder copy() {
            Builder copy = new Builder();
            copy.crds.addAll(crds);
            copy.rules.addAll(rules);
            copy.disabled.addAll(disabled);
            copy.release = release;
            copy.hostProvider = hostProvider;
            copy.clusterApi = clusterApi;
            return copy;
        }
    }
}
