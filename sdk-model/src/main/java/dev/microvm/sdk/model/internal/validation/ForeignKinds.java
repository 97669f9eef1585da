package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.manifest.Document;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the warnings for objects without a schema into one, since most of a repository is of such kinds. */
public final class ForeignKinds {
    private final Map<String, Integer> counts = new TreeMap<>();
    private final Set<List<Object>> seen = new HashSet<>();
    private @Nullable Problem first;

    /** Counts the problem if it is about such an object, and tells whether it did. A misspelt group stays a warning. */
    public boolean absorbs(Problem problem) {
        Resource object = problem.resource();
        Document document = problem.document();
        if (!problem.rule().equals(SchemaLayer.NO_SCHEMA)
                || object == null
                || document == null
                || SchemaLayer.meantGroup(ApiVersions.group(object.apiVersion()), object.kind())
                        .isPresent()) {
            return false;
        }
        if (seen.add(List.of(document.file(), document.index(), object.kind(), object.name()))) {
            counts.merge(object.kind(), 1, Integer::sum);
        }
        if (first == null) {
            first = problem;
        }
        return true;
    }

    /** Returns the summary, at the place of the first such object. */
    public Optional<Problem> summary() {
        return Optional.ofNullable(first)
                .map(problem -> seen.size() == 1
                        ? problem
                        : new Problem(
                                problem.rule(),
                                problem.document(),
                                null,
                                "",
                                new Problem.Place(null, "", problem.place().line()),
                                false,
                                seen.size()
                                        + " objects, of which this is the first, have no schema and were not checked: "
                                        + Summaries.tally(counts)));
    }
}
