package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.Neighbours;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The ConfigMap that says which cluster has been given which address. Each write requires the resource version that was
 * read, so two callers never get the same address.
 */
public record EndpointLedger(ClusterSite site) {
    private static final String NAME = "microvm-endpoints";
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(5), Duration.ofMillis(500));

    /** Returns the cluster's address in a range such as {@code 192.0.2.20-192.0.2.40}, giving it one if it has none. */
    public String allocate(String range) {
        List<IpAddress> ends = Stream.of(range.split("-", -1))
                .map(end -> IpAddress.parse(end.strip()).orElseThrow(() -> malformed(range)))
                .toList();
        if (ends.size() != 2 || ends.get(0).bits() != ends.get(1).bits() || !isWithin(ends.get(0), ends)) {
            throw malformed(range);
        }
        SortedMap<String, Endpoint> inUse = Neighbours.read(site).endpoints();
        Tree addresses = edit(
                site.api().namespace(),
                given -> given.with(key(), choose(given, inUse, ends, range).text()));
        return addresses.string(key());
    }

    private IpAddress choose(Tree given, SortedMap<String, Endpoint> inUse, List<IpAddress> ends, String range) {
        Optional<Endpoint> stored = Optional.ofNullable(inUse.get(site.namespace() + "/" + site.name()));
        Optional<IpAddress> own =
                stored.isPresent() ? stored.flatMap(Endpoint::address) : IpAddress.parse(given.string(key()));
        if (stored.isPresent() || own.isPresent()) {
            return own.filter(address -> isWithin(address, ends))
                    .orElseThrow(
                            () -> new ConflictException("Cannot give " + site + " an address of " + range + ": it has "
                                    + stored.map(Endpoint::host).orElse(given.string(key())) + " until it is deleted"));
        }
        Set<IpAddress> taken = Stream.concat(
                        given.stringMap().values().stream(),
                        inUse.values().stream().map(Endpoint::host))
                .flatMap(text -> IpAddress.parse(text).stream())
                .collect(Collectors.toSet());
        return Stream.iterate(ends.get(0), address -> isWithin(address, ends), IpAddress::next)
                .filter(address -> !taken.contains(address))
                .findFirst()
                .orElseThrow(() ->
                        new ConflictException("Cannot give " + site + " an address: all of " + range + " are taken"));
    }

    private static boolean isWithin(IpAddress address, List<IpAddress> ends) {
        return address.bits() == ends.get(0).bits()
                && address.value().compareTo(ends.get(0).value()) >= 0
                && address.value().compareTo(ends.get(1).value()) <= 0;
    }

    private static IllegalArgumentException malformed(String range) {
        return new IllegalArgumentException(
                "The range \"" + range + "\" is not a first and a last address, as in 192.0.2.20-192.0.2.40");
    }

    /**
     * Frees the cluster's address in every ledger that the caller may see.
     *
     * @param guard throws if a new cluster has taken the name
     */
    public void release(Runnable guard) {
        for (CapiObject ledger :
                site.visible().list(site.wideScope(Kind.CONFIG_MAP).named(NAME))) {
            try {
                if (ledger.tree().tree("data").containsKey(key())) {
                    edit(ledger.namespace(), given -> {
                        guard.run();
                        return given.without(key());
                    });
                }
            } catch (ForbiddenException e) {
                site.api().warnings().accept("The address of " + site + " stays taken: " + e.getMessage());
            }
        }
    }

    /**
     * Returns the cluster's key in the ConfigMap. It is unambiguous because a namespace's name cannot contain a dot.
     */
    private String key() {
        return site.namespace() + "." + site.name();
    }

    private Tree edit(String namespace, UnaryOperator<Tree> change) {
        Resources<Unstructured> maps =
                site.api().resources(ResourceTypes.CONFIG_MAP).inNamespace(namespace);
        Deadline deadline = Deadline.after(site.api().transport().limits().requestTimeout());
        for (int attempt = 1; ; attempt++) {
            Optional<Unstructured> stored = maps.find(NAME);
            Tree before =
                    stored.map(found -> Tree.from(found.toTree()).tree("data")).orElse(Tree.EMPTY);
            Tree after = change.apply(before);
            try {
                if (!after.equals(before)) {
                    write(maps, stored, after);
                }
                return after;
            } catch (ConflictException | AlreadyExistsException | NotFoundException e) {
                if (deadline.hasPassed() || (stored.isEmpty() && e instanceof NotFoundException)) {
                    throw e;
                }
                Backoff.pause(BACKOFF.after(attempt), "giving out an address");
            }
        }
    }

    private static void write(Resources<Unstructured> maps, Optional<Unstructured> stored, Tree addresses) {
        if (stored.isEmpty()) {
            maps.create(Unstructured.of(ResourceTypes.CONFIG_MAP, NAME).with("data", addresses));
        } else if (addresses.isEmpty()) {
            maps.delete(
                    NAME,
                    DeleteOptions.builder()
                            .resourceVersion(stored.get().metadata().resourceVersion())
                            .build());
        } else {
            maps.update(stored.get().with("data", addresses));
        }
    }
}
