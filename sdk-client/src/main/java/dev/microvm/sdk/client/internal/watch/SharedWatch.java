package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An informer that waits share. It tells each follower only of changes to the group that it follows. */
public final class SharedWatch {
    /** Receives changes on the informer's thread, once the informer's position covers them. It must not block. */
    public interface Follower {
        void changed(String key);

        /** Called when the informer has completed a list or has failed. */
        default void stateChanged() {}
    }

    private final Selection all;
    private final Informer<Tree> informer;
    private final Groups<Tree> groups;
    private final Map<String, Set<Follower>> followers = new ConcurrentHashMap<>();

    SharedWatch(Selection all, Informer<Tree> informer) {
        this.all = all;
        this.informer = informer;
        groups = new Groups<>(object -> List.of(all.keyOf(object)));
        informer.index(groups);
        informer.follow(new Dispatcher());
    }

    Selection all() {
        return all;
    }

    Informer<Tree> informer() {
        return informer;
    }

    /** Returns the objects under a {@link Selection#key}. */
    public List<Tree> objects(String key) {
        return key.isEmpty() ? informer.values() : groups.get(key);
    }

    /** Blocks until the first list is in, and throws if the last attempt at it has failed. */
    public void awaitLoaded() {
        informer.awaitLoaded();
    }

    public Optional<MicrovmException> failure() {
        return informer.failure();
    }

    /** Tells whether the informer has reached a resource version. Versions are decimal numbers of any size. */
    boolean hasReached(String version) {
        String position = informer.position();
        return position.length() == version.length()
                ? position.compareTo(version) >= 0
                : position.length() > version.length();
    }

    void add(String key, Follower follower) {
        followers.computeIfAbsent(key, unused -> ConcurrentHashMap.newKeySet()).add(follower);
    }

    /** Removes a follower, and tells whether it was the last one. */
    boolean remove(String key, Follower follower) {
        followers.computeIfPresent(key, (unused, known) -> known.remove(follower) && known.isEmpty() ? null : known);
        return followers.isEmpty();
    }

    private final class Dispatcher implements Informer.Observer<Tree> {
        private final Set<String> changedGroups = new HashSet<>();

        @Override
        public void changed(String key, @Nullable Tree before, @Nullable Tree after) {
            Stream.of(before, after).filter(Objects::nonNull).map(all::keyOf).forEach(changedGroups::add);
        }

        @Override
        public void advanced() {
            for (String key : changedGroups) {
                followers.getOrDefault(key, Set.of()).forEach(follower -> follower.changed(key));
                followers.getOrDefault("", Set.of()).forEach(follower -> follower.changed(key));
            }
            changedGroups.clear();
        }

        @Override
        public void stateChanged() {
            advanced();
            followers.values().forEach(group -> group.forEach(Follower::stateChanged));
        }
    }
}
