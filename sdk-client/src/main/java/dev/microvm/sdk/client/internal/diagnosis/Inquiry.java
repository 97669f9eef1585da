package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.support.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A diagnosis in progress: the causes found so far, and what could not be read. */
public final class Inquiry {
    private final Api api;
    private final Instant now;
    private final List<Cause> causes = new ArrayList<>();
    private final Set<String> notChecked = new LinkedHashSet<>();

    /** One piece of evidence for a cause. */
    record Sign(String evidence, boolean stuck) {}

    public Inquiry(Api api, Instant now) {
        this.api = api;
        this.now = now;
    }

    Api api() {
        return api;
    }

    /** Returns the result of a read or, if it is forbidden, returns nothing and records {@code what} as not checked. */
    public <T> Optional<T> ifAllowed(String what, Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (ForbiddenException e) {
            notChecked.add(what);
            return Optional.empty();
        }
    }

    /** Adds a cause if there is any sign of it. The cause is stuck if any sign is, and stuck signs are listed first. */
    void report(CauseCode code, String summary, List<Sign> signs, String nextStep) {
        if (!signs.isEmpty()) {
            causes.add(Cause.builder()
                    .code(code)
                    .stuck(signs.stream().anyMatch(Sign::stuck))
                    .summary(summary)
                    .evidence(signs.stream()
                            .sorted(Comparator.comparing(sign -> !sign.stuck()))
                            .map(Sign::evidence)
                            .distinct()
                            .toList())
                    .nextStep(nextStep)
                    .build());
        }
    }

    static Sign certain(String evidence) {
        return new Sign(evidence, true);
    }

    /** Returns the sign of a wait, which counts as stuck once it has lasted longer than usual. */
    Sign waiting(String evidence, Instant since, Duration usual) {
        Duration age = ageOf(since);
        return new Sign(evidence + " (for " + Durations.format(age) + ")", age.compareTo(usual) > 0);
    }

    Duration ageOf(Instant time) {
        return Duration.ofSeconds(Math.max(0, Duration.between(time, now).toSeconds()));
    }

    boolean hasCausesBesides(Set<CauseCode> codes) {
        return causes.stream().anyMatch(cause -> !codes.contains(cause.code()));
    }

    /** Tells whether the evidence of some cause already contains this text. */
    boolean hasQuoted(String text) {
        return causes.stream().flatMap(cause -> cause.evidence().stream()).anyMatch(item -> item.contains(text));
    }

    /**
     * Ranks the causes and returns the diagnosis. Checks run from root cause to symptom and that order is kept, except
     * that stuck causes come before mere waits. A provider that is still starting explains everything else, so it keeps
     * its place.
     */
    public Diagnosis finish() {
        List<Cause> ranked = new ArrayList<>(causes);
        ranked.sort(Comparator.comparing(cause -> !cause.stuck() && !ProviderCauses.CODES.contains(cause.code())));
        return Diagnosis.builder().causes(ranked).notChecked(notChecked).build();
    }
}
