package dev.microvm.sdk.testing.internal.apiserver.fields;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The {@code managedFields} of one object, while a write changes them. */
final class Owners {
    private static final int MAX_UPDATERS = 10;
    private static final Comparator<Entry> ORDER = Comparator.comparing((Entry entry) -> !entry.manager.applies())
            .thenComparing(Entry::time)
            .thenComparing(entry -> entry.manager.name())
            .thenComparing(entry -> entry.manager.apiVersion())
            .thenComparing(entry -> entry.manager.subresource());

    /** What one manager owns, and when it last changed the object. The time may be empty. */
    record Entry(Manager manager, FieldSet fields, String time) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Reads an object's entries. If any is malformed, it has none. */
    static Owners of(Tree object) {
        Owners owners = new Owners();
        for (Tree entry : object.trees("metadata", "managedFields")) {
            String operation = entry.string("operation");
            if (!(operation.equals("Apply") || operation.equals("Update"))
                    || entry.string("apiVersion").isEmpty()
                    || !entry.string("fieldsType").equals("FieldsV1")) {
                return new Owners();
            }
            Manager manager = new Manager(
                    entry.string("manager"),
                    operation.equals("Apply"),
                    entry.string("apiVersion"),
                    entry.string("subresource"));
            owners.entries.add(new Entry(manager, FieldSet.read(entry.tree("fieldsV1")), entry.string("time")));
        }
        return owners;
    }

    List<Entry> entries() {
        return entries;
    }

    /** Removes a manager's entry and returns it, or else an empty one. */
    Entry take(Manager manager) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).manager.isSameAs(manager)) {
                return entries.remove(i);
            }
        }
        return new Entry(manager, FieldSet.NONE, "");
    }

    /** Gives a manager more fields. */
    void grant(Manager manager, FieldSet fields, String time) {
        entries.add(new Entry(manager, take(manager).fields.union(fields), time));
    }

    /** Takes from everyone the fields that a write changed or removed. */
    void revoke(Difference difference) {
        entries.replaceAll(entry -> new Entry(
                entry.manager, entry.fields.minus(difference.changed()).minus(difference.removed()), entry.time));
    }

    FieldSet all() {
        return entries.stream().map(Entry::fields).reduce(FieldSet.NONE, FieldSet::union);
    }

    Tree writeTo(Tree object) {
        entries.removeIf(entry -> entry.fields.isEmpty());
        if (entries.size() > 1) {
            entries.sort(ORDER);
            foldOldestUpdaters();
        }
        List<Tree> written = new ArrayList<>();
        for (Entry entry : entries) {
            written.add(Tree.builder()
                    .put("apiVersion", entry.manager.apiVersion())
                    .put("fieldsType", "FieldsV1")
                    .put("fieldsV1", entry.fields.node())
                    .putUnlessEmpty("manager", entry.manager.name())
                    .put("operation", entry.manager.applies() ? "Apply" : "Update")
                    .putUnlessEmpty("subresource", entry.manager.subresource())
                    .putUnlessEmpty("time", entry.time)
                    .build());
        }
        return written.isEmpty()
                ? object.without("metadata", "managedFields")
                : object.withAt(written, "metadata", "managedFields");
    }

    private void foldOldestUpdaters() {
        for (Entry oldest : List.copyOf(entries)) {
            if (entries.stream().filter(entry -> !entry.manager.applies()).count() <= MAX_UPDATERS) {
                break;
            }
            Manager ancient = new Manager("ancient-changes", false, oldest.manager.apiVersion(), "");
            if (!oldest.manager.applies() && !oldest.manager.equals(ancient)) {
                grant(ancient, take(oldest.manager).fields, oldest.time);
            }
        }
        entries.sort(ORDER);
    }
}
