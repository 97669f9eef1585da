package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Page;
import dev.microvm.sdk.testing.internal.apiserver.store.Scan;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The verbs {@code get} and {@code list}. */
public final class Reads {
    /** In a continue token, asks for the rest of the list as it is now. */
    private static final long LATEST = -1;

    private Reads() {}

    public static Tree get(Backend backend, Target target) {
        Tree stored = backend.store().get(target.key());
        if (stored == null) {
            throw target.notFound();
        }
        return target.kind().present(stored);
    }

    public static Listing list(Backend backend, Target target, Selection selection) {
        Store store = backend.store();
        requireReached(store, selection.version());
        Tree token = selection.continueToken().isEmpty() ? Tree.EMPTY : readToken(selection);
        // Version 0 is served from a cache that does not page.
        long limit = selection.version() == 0 && token.isEmpty() ? 0 : Math.max(0, selection.limit());
        Scan scan = scan(target, selection, token.string("start"), limit);
        long version = token.integer("rv").orElse(selection.exact() ? selection.version() : LATEST);
        Page page = version == LATEST
                ? store.list(scan)
                : store.listAt(scan, version).orElseThrow(() -> tooOld(token));
        Tree.Builder metadata = Tree.builder().put("resourceVersion", Long.toString(page.version()));
        if (page.remaining() > 0) {
            metadata.put("continue", writeToken(page.version(), page.lastPath()));
            if (selection.selectsAll()) {
                metadata.put("remainingItemCount", page.remaining());
            }
        }
        return new Listing(page.objects().stream().map(target.kind()::present).toList(), metadata.build());
    }

    /** Refuses a version that lies in the future. */
    public static void requireReached(Store store, long version) {
        long current = store.version();
        if (version > current) {
            throw new Failure(
                            504,
                            "Timeout",
                            "Timeout: Too large resource version: " + version + ", current: " + current,
                            null)
                    .withCauses(List.of(Failure.cause("ResourceVersionTooLarge", "Too large resource version", "")))
                    .withRetryAfter(1);
        }
    }

    static Scan scan(Target target, Selection selection, String after, long limit) {
        String prefix = Scan.of(target.kind().shelf(), target.namespace()).prefix();
        // Only paths that start with a wanted name can match, which spares a walk over the namespace.
        boolean placed = !target.namespace().isEmpty() || !target.kind().has(Kind.Trait.NAMESPACED);
        Optional<String> name = selection.fields().exactly("metadata.name").filter(any -> placed);
        return new Scan(
                target.kind().shelf(),
                prefix + name.orElse(""),
                after,
                name.isPresent() ? 0 : limit,
                selection.filter(target.kind()));
    }

    private static Failure tooOld(Tree token) {
        if (token.isEmpty()) {
            return Failure.expired("The resourceVersion for the provided list is too old.", "");
        }
        return Failure.expired(
                "The provided continue parameter is too old to display a consistent list result. You can start a new list without the"
                        + " continue parameter, or use the continue token in this response to retrieve the remainder of the results."
                        + " Continuing with the provided token results in an inconsistent list - objects that were created, modified, or"
                        + " deleted between the time the first chunk was returned and now may show up in the list.",
                writeToken(LATEST, token.string("start")));
    }

    private static String writeToken(long version, String after) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Json.toBytes(Tree.of("v", "meta.k8s.io/v1", "rv", version, "start", after)));
    }

    private static Tree readToken(Selection selection) {
        if (selection.version() > 0) {
            throw Failure.badRequest("specifying resource version is not allowed when using continue");
        }
        Tree token;
        try {
            token = Json.readTree(Base64.getUrlDecoder().decode(selection.continueToken()));
        } catch (IllegalArgumentException | MalformedJsonException e) {
            token = Tree.EMPTY;
        }
        if (token.integer("rv").isEmpty() || token.string("start").isEmpty()) {
            throw Failure.badRequest("invalid continue token: continue key is not valid");
        }
        return token;
    }
}
