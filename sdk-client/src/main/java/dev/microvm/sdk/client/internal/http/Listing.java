package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.codec.TypeFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Objects as they were at one resource version.
 *
 * @param continueToken asks for the next page, or is empty on the last
 */
public record Listing(List<Tree> items, String resourceVersion, String continueToken) {
    private static final int PAGE_SIZE = 500;

    /** Reads every page. */
    public static Listing all(Transport transport, Scope scope, Consumer<String> warnings) {
        Listing first = page(transport, scope, PAGE_SIZE, "", warnings);
        List<Tree> items = new ArrayList<>(first.items);
        for (String token = first.continueToken; !token.isEmpty(); ) {
            try {
                Listing next = page(transport, scope, PAGE_SIZE, token, warnings);

                items.addAll(next.items);
                token = next.continueToken;
            } catch (MicrovmException e) {
                if (!e.reason().equals(Reason.EXPIRED)) {
                    throw e;
                }
                // The list's resource version has expired. Read everything in a single page, which cannot expire.
                return page(transport, scope, 0, "", warnings);
            }
        }
        return new Listing(items, first.resourceVersion, "");
    }

    /** Reads one page. With a limit of 0, that page holds all the objects. */
    public static Listing page(Transport transport, Scope scope, int limit, String token, Consumer<String> warnings) {
        Map<String, String> query = scope.query();
        if (limit > 0) {
            query.put("limit", Integer.toString(limit));
        }
        if (!token.isEmpty()) {
            query.put("continue", token);
        }
        String kind = scope.type().kind();
        Request request = new Request("list", kind, scope.namespace(), scope.path(), query, null, warnings);
        Tree reply = transport.send(request);
        if (!reply.containsKey("items")) {
            throw request.unexpectedReply("the reply is not a list");
        }

        List<Tree> items = reply.trees("items").stream()
                .map(item -> TypeFields.complete(item, scope.type().apiVersion(), kind))
                .toList();
        String next = reply.string("metadata", "continue");
        if (!next.isEmpty() && next.equals(token)) {
            throw request.unexpectedReply("the server sent the same page again");
        }
        return new Listing(items, reply.string("metadata", "resourceVersion"), next);
    }
}
