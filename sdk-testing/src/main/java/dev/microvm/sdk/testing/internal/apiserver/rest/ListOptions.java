package dev.microvm.sdk.testing.internal.apiserver.rest;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Selection;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.FieldSelector;
import dev.microvm.sdk.testing.internal.apiserver.wire.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads and checks the options of a list or a watch. */
final class ListOptions {
    private static final String MATCH = "resourceVersionMatch";
    private static final String INITIAL_EVENTS = "sendInitialEvents";
    private static final String NOT_OLDER = "NotOlderThan";

    private ListOptions() {}

    static Selection selection(Query query, Target target, boolean watch) {
        LabelSelector labels;
        FieldSelector fields;
        try {
            labels = LabelSelector.parse(query.text("labelSelector"));
            fields = FieldSelector.parse(query.text("fieldSelector"));
        } catch (IllegalArgumentException e) {
            throw Failure.badRequest(String.valueOf(e.getMessage()));
        }
        long limit = query.number("limit");
        query.requireNumber("timeoutSeconds");
        Failure.checkOptions("ListOptions", watch ? checkWatch(query) : checkList(query));
        List<FieldSelector.Term> terms = new ArrayList<>(fields.terms());
        terms.forEach(term -> target.kind().checkSelectable(term.field()));
        if (!target.name().isEmpty()) {
            terms.add(new FieldSelector.Term("metadata.name", target.name(), true));
        }
        long version =
                watch ? version(query) : version(query, why -> Failure.badRequest("invalid resource version: " + why));
        // Before resourceVersionMatch existed, a version with a limit asked for just that version.
        boolean exact = version > 0
                && (query.text(MATCH).isEmpty() ? limit > 0 : query.text(MATCH).equals("Exact"));
        return new Selection(labels, new FieldSelector(terms), version, exact, limit, query.text("continue"));
    }

    static Watch.Options watch(Query query) {
        boolean initial = query.has(INITIAL_EVENTS) ? query.flag(INITIAL_EVENTS) : version(query) <= 0;
        return new Watch.Options(
                initial, query.flag(INITIAL_EVENTS), query.flag("allowWatchBookmarks"), query.number("timeoutSeconds"));
    }

    /** Returns the {@code resourceVersion} parameter, or -1 if there is none. */
    static long version(Query query) {
        return version(query, Failure::unclassified);
    }

    private static long version(Query query, Function<String, Failure> refusal) {
        String text = query.text("resourceVersion");
        if (text.isEmpty()) {
            return -1;
        }
        if (!text.matches("\\d{1,18}")) {
            throw refusal.apply("resourceVersion: Invalid value: " + GoText.quote(text)
                    + ": strconv.ParseUint: parsing " + GoText.quote(text) + ": invalid syntax");
        }
        return Long.parseLong(text);
    }

    private static List<FieldError> checkList(Query query) {
        List<FieldError> errors = new ArrayList<>();
        String match = query.text(MATCH);
        if (!match.isEmpty()) {
            forbid(
                    query.text("resourceVersion").isEmpty(),
                    MATCH + " is forbidden unless resourceVersion is provided",
                    errors);
            forbid(!query.text("continue").isEmpty(), MATCH + " is forbidden when continue is provided", errors);
            allow(match, List.of("Exact", NOT_OLDER, ""), errors);
            forbid(
                    match.equals("Exact") && query.text("resourceVersion").equals("0"),
                    MATCH + " \"exact\" is forbidden for resourceVersion \"0\"",
                    errors);
        }
        if (query.has(INITIAL_EVENTS)) {
            errors.add(FieldError.forbidden(FieldPath.of(INITIAL_EVENTS), INITIAL_EVENTS + " is forbidden for list"));
        }
        return errors;
    }

    private static List<FieldError> checkWatch(Query query) {
        List<FieldError> errors = new ArrayList<>();
        String match = query.text(MATCH);
        forbid(
                query.has(INITIAL_EVENTS) && !match.equals(NOT_OLDER),
                INITIAL_EVENTS + " requires setting " + MATCH + " to " + NOT_OLDER,
                errors);
        if (!match.isEmpty()) {
            forbid(
                    !query.has(INITIAL_EVENTS),
                    MATCH + " is forbidden for watch unless " + INITIAL_EVENTS + " is provided",
                    errors);
            allow(match, List.of(NOT_OLDER), errors);
            forbid(!query.text("continue").isEmpty(), MATCH + " is forbidden when continue is provided", errors);
        }
        return errors;
    }

    private static void forbid(boolean condition, String why, List<FieldError> errors) {
        if (condition) {
            errors.add(FieldError.forbidden(FieldPath.of(MATCH), why));
        }
    }

    private static void allow(String match, List<String> choices, List<FieldError> errors) {
        if (!choices.contains(match)) {
            errors.add(FieldError.notSupported(FieldPath.of(MATCH), match, choices));
        }
    }
}
