package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.store.Scan;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Condition;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletes;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Metadata;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Updates;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Accepts a CRD's names and serves it; when it is deleted, removes its objects first. */
public final class CrdController implements Controller {
    private static final String SHELF = BuiltinKinds.CRD.shelf();
    private static final String MANAGER = "kube-apiserver";

    private final Backend backend;
    private final Set<Key> terminating = new HashSet<>();
    private final Set<Key> refused = new HashSet<>();

    CrdController(Backend backend) {
        this.backend = backend;
    }

    /** Returns a CRD as it is once its names have been accepted. */
    public static Tree established(Tree crd, String now) {
        Tree named = new Condition("NamesAccepted", true, "NoConflicts", "no conflicts found")
                .setOn(crd.withAt(crd.at("spec", "names"), "status", "acceptedNames"), now);
        return new Condition("Established", true, "InitialNamesAccepted", "the initial names have been accepted")
                .setOn(named, now);
    }

    @Override
    public void observe(Change change, Consumer<Key> lookAt) {
        if (change.key().shelf().equals(SHELF)) {
            lookAt.accept(change.key());
            if (change.after() == null) {
                refused.forEach(lookAt);
            }
        } else if (change.after() == null
                && terminating.contains(Key.of(SHELF, "", change.key().shelf()))) {
            lookAt.accept(Key.of(SHELF, "", change.key().shelf()));
        }
    }

    @Override
    public void reconcile(Key key) {
        Tree crd = backend.store().get(key);
        refused.remove(key);
        terminating.remove(key);
        if (crd == null) {
            backend.catalog().remove(key.name());
        } else if (Metadata.isDeleting(crd)) {
            terminate(key);
        } else if (isEstablished(crd) && crd.tree("spec", "names").equals(crd.tree("status", "acceptedNames"))) {
            backend.catalog().define(crd);
        } else {
            Optional<Condition> conflict = conflict(crd);
            conflict.ifPresent(any -> refused.add(key));
            editStatus(
                    key,
                    live -> conflict.map(found -> refuse(live, found))
                            .orElseGet(() -> established(live, backend.now())));
        }
        // A watch ends when the definition of its kind has changed.
        backend.store().wakeWatchers(key.name());
    }

    @Override
    public void reset() {
        terminating.clear();
        refused.clear();
    }

    private void terminate(Key key) {
        terminating.add(key);
        if (backend.catalog()
                .findByShelf(key.name())
                .map(kind -> Sweep.deleteAll(backend, kind, ""))
                .orElse(List.of())
                .isEmpty()) {
            editStatus(key, live -> Metadata.withoutFinalizer(live, Deletes.CRD_FINALIZER));
        } else {
            Condition busy = new Condition(
                    "Terminating", true, "InstanceDeletionInProgress", "CustomResource deletion is in progress");
            editStatus(key, live -> busy.setOn(live, backend.now()));
        }
    }

    private Tree refuse(Tree crd, Condition conflict) {
        Tree refusal = conflict.setOn(crd, backend.now());
        return isEstablished(crd)
                ? refusal
                : new Condition("Established", false, "NotAccepted", "not all names are accepted")
                        .setOn(refusal, backend.now());
    }

    /** Finds the last of a CRD's names that another in its group already has. */
    private Optional<Condition> conflict(Tree crd) {
        Set<String> resources = new HashSet<>();
        Set<String> kinds = new HashSet<>();
        for (Tree other : backend.store().list(Scan.of(SHELF, "")).objects()) {
            if (!other.isSame(crd) && other.string("spec", "group").equals(crd.string("spec", "group"))) {
                Tree names = other.tree("status", "acceptedNames");
                resources.addAll(List.of(names.string("plural"), names.string("singular")));
                resources.addAll(names.strings("shortNames"));
                kinds.addAll(List.of(names.string("kind"), names.string("listKind")));
            }
        }
        Tree names = crd.tree("spec", "names");
        return Stream.of(
                        taken("ListKindConflict", List.of(names.string("listKind")), kinds),
                        taken("KindConflict", List.of(names.string("kind")), kinds),
                        taken("ShortNamesConflict", names.strings("shortNames"), resources),
                        taken("SingularConflict", List.of(names.string("singular")), resources),
                        taken("PluralConflict", List.of(names.string("plural")), resources))
                .flatMap(Function.identity())
                .findFirst();
    }

    private static Stream<Condition> taken(String reason, List<String> wanted, Set<String> used) {
        return wanted.stream()
                .filter(used::contains)
                .map(name -> new Condition("NamesAccepted", false, reason, GoText.quote(name) + " is already in use"));
    }

    private void editStatus(Key key, UnaryOperator<Tree> change) {
        Updates.edit(backend, Call.internal(Target.of(BuiltinKinds.CRD, key).at("status"), MANAGER), change);
    }

    private static boolean isEstablished(Tree crd) {
        return crd.trees("status", "conditions").stream()
                .anyMatch(condition -> condition.string("type").equals("Established")
                        && condition.string("status").equals("True"));
    }
}
