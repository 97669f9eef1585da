package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.model.manifest.Document;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the documents of a repository into one set for each Cluster, and one for what is left of each file.
 *
 * <p>A set has its Cluster, the objects that name it or select it, and all that these refer to. A name resolves to the
 * nearest object that has it, but never to one that is nearer to another Cluster of the same name.
 */
final class ClusterSets {
    /** The maximum number of folders that are examined when several have an object of the same name. */
    private static final int MOST_CANDIDATES = 20;

    /** Identifies a set across versions of the repository. */
    record Id(String relativePath, @Nullable Key cluster) {}

    record Place(int file, int document) {}

    /**
     * One set.
     *
     * @param context the places that are validated in another set
     * @param elsewhere the referenced objects that are ambiguous, because several folders have them
     * @param whole false if a document in one of its folders could not be read
     */
    record Group(Id id, List<Place> places, List<Place> context, Set<Key> elsewhere, boolean whole) {}

    /** One document. A blueprint has the keys and the targets of all that it renders. */
    private static final class Entry {
        final Place place;
        final String folder;
        final Path relative;
        final List<Key> keys = new ArrayList<>(1);
        final List<Key> targets = new ArrayList<>(0);

        Entry(Place place, String folder, Path relative) {
            this.place = place;
            this.folder = folder;
            this.relative = relative;
        }
    }

    private record Cluster(Entry entry, Key key, Map<String, String> labels) {}

    private final List<List<Entry>> files = new ArrayList<>();
    private final List<Cluster> clusters = new ArrayList<>();
    private final FolderIndex<Entry> index = new FolderIndex<>();
    private final ResourceSets<Key> resourceSets = new ResourceSets<>();
    private final Set<List<Object>> knownSelectors = new HashSet<>();
    private final Set<String> brokenFolders = new HashSet<>();

    void addFile(int number, FileFinder.Found file, List<Document> documents, List<Subject> subjects) {
        String folder = FolderIndex.folderOf(file.path());
        List<Entry> entries = documents.stream()
                .map(document -> new Entry(new Place(number, document.index()), folder, file.relative()))
                .toList();
        subjects.forEach(subject -> add(entries.get(subject.item().document().index()), subject));
        for (Entry entry : entries) {
            entry.targets.removeAll(new HashSet<>(entry.keys));
            if (entry.keys.isEmpty()) {
                brokenFolders.add(folder);
            }
        }
        if (!entries.isEmpty()) {
            files.add(entries);
        }
    }

    private void add(Entry entry, Subject subject) {
        Key key = subject.key();
        entry.keys.add(key);
        index.add(key, entry.folder, entry);
        if (subject.is(Kind.MICROVM_CLUSTER)) {
            SecretChecks.namesIn(subject).forEach(name -> entry.targets.add(SecretChecks.keyOf(subject, name)));
        } else if (subject.served().isPresent() && Layout.of(subject.given()).isPresent()) {
            ReferenceChecks.targetsOf(subject).values().stream()
                    .filter(target -> !target.name().isEmpty())
                    .forEach(entry.targets::add);
        }
        if (subject.is(Kind.CLUSTER)) {
            clusters.add(new Cluster(entry, key, ResourceSets.labelsOf(subject)));
        } else if (subject.is(Kind.RESOURCE_SET)) {
            LabelSelector selector = ResourceSets.selectorOf(subject);
            if (knownSelectors.add(List.of(key, selector))) {
                resourceSets.add(key.namespace(), selector, key);
            }
        }
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    List<Group> groups() {
        Map<Entry, List<Entry>> members = membersByCluster();
        Set<Entry> judged = new HashSet<>();
        List<Group> groups = new ArrayList<>();
        for (Cluster cluster : clusters) {
            Closure set = new Closure(cluster);
            set.add(cluster.entry());
            set.resolve(cluster.key(), cluster.entry());
            members.getOrDefault(cluster.entry(), List.of()).stream()
                    .sorted(Comparator.comparing(member -> !member.folder.equals(cluster.entry().folder)))
                    .forEach(set::add);
            resourceSets
                    .selecting(cluster.key().namespace(), cluster.labels())
                    .forEach(key -> set.resolve(key, cluster.entry()));
            String folder = Objects.toString(cluster.entry().relative.getParent(), "");
            groups.add(set.finish(new Id(folder, cluster.key()), Set.of()));
            judged.addAll(set.entries);
        }
        for (List<Entry> file : files) {
            Closure rest = new Closure(null);
            file.stream().filter(entry -> !judged.contains(entry)).forEach(rest::add);
            if (!rest.entries.isEmpty()) {
                groups.add(rest.finish(new Id(file.get(0).relative.toString(), null), judged));
            }
        }
        return groups;
    }

    /** Returns the documents that name each Cluster, where the name is unambiguous. */
    private Map<Entry, List<Entry>> membersByCluster() {
        Map<Entry, List<Entry>> members = new HashMap<>();
        files.stream()
                .flatMap(List::stream)
                .forEach(entry -> entry.targets.stream()
                        .filter(target -> target.kind().equals(Kind.CLUSTER.kind()))
                        .map(target -> index.nearest(target, entry.folder))
                        .filter(folders -> !folders.isEmpty() && folders.higherKey(folders.firstKey()) == null)
                        .forEach(folders -> members.computeIfAbsent(
                                        inEffect(folders.firstEntry().getValue(), entry), unused -> new ArrayList<>())
                                .add(entry)));
        return members;
    }

    /** Picks among several documents for one object in a folder: the one in the referring file, or else the last. */
    private static Entry inEffect(List<Entry> candidates, Entry from) {
        int own = Collections.binarySearch(candidates, from, Comparator.comparingInt(entry -> entry.place.file()));
        return candidates.get(own >= 0 ? own : candidates.size() - 1);
    }

    /** A set under construction, which grows by following references. */
    private final class Closure {
        private final @Nullable Cluster cluster;
        private final Set<Entry> entries = new HashSet<>();
        private final Map<Key, String> folders = new HashMap<>();
        private final Set<Key> elsewhere = new HashSet<>();
        private final Deque<Entry> pending = new ArrayDeque<>();

        Closure(@Nullable Cluster cluster) {
            this.cluster = cluster;
        }

        /**
         * Adds a document, unless the set already has its object from another folder. Two overlays may each add the
         * same pool.
         */
        void add(Entry entry) {
            if (!entries.contains(entry)
                    && entry.keys.stream()
                            .allMatch(key ->
                                    folders.getOrDefault(key, entry.folder).equals(entry.folder))) {
                entries.add(entry);
                entry.keys.forEach(key -> folders.put(key, entry.folder));
                pending.add(entry);
            }
        }

        void resolve(Key key, Entry from) {
            List<List<Entry>> candidates = index.nearest(key, from.folder).entrySet().stream()
                    .limit(MOST_CANDIDATES)
                    .filter(candidate -> mayUse(candidate.getKey()))
                    .map(Map.Entry::getValue)
                    .limit(2)
                    .toList();
            if (candidates.size() == 1) {
                // Add the first one too, so that an object which a folder has twice is reported.
                add(candidates.get(0).get(0));
                add(inEffect(candidates.get(0), from));
            } else if (!candidates.isEmpty()) {
                elsewhere.add(key);
            }
        }

        private boolean mayUse(String folder) {
            return cluster == null || index.nearest(cluster.key(), folder).containsKey(cluster.entry().folder);
        }

        Group finish(Id id, Set<Entry> judged) {
            for (Entry entry = pending.poll(); entry != null; entry = pending.poll()) {
                for (Key target : entry.targets) {
                    resolve(target, entry);
                }
            }
            return new Group(
                    id,
                    placesOf(entries.stream()),
                    placesOf(entries.stream().filter(judged::contains)),
                    Set.copyOf(elsewhere),
                    entries.stream().noneMatch(entry -> brokenFolders.contains(entry.folder)));
        }

        private static List<Place> placesOf(Stream<Entry> entries) {
            return entries.map(entry -> entry.place)
                    .sorted(Comparator.comparingInt(Place::file).thenComparingInt(Place::document))
                    .toList();
        }
    }
}
