package dev.microvm.sdk.testing.apiserver;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.testing.internal.apiserver.admission.Review;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A write that an {@link AdmissionRule} is asked about. It is valid only during that call. */
public final class AdmissionRequest {
    private final Review review;
    private @Nullable String denial;

    AdmissionRequest(Review review) {
        this.review = review;
    }

    /** Returns the object as it would be stored. It is the whole resource, even for a subresource. */
    public Unstructured object() {
        return Unstructured.fromTree(review.object());
    }

    /** Returns the stored object, unless this is a create. */
    public Optional<Unstructured> previous() {
        return Optional.ofNullable(review.old()).map(Unstructured::fromTree);
    }

    /** Tells whether nothing will be stored, whatever the rule says. */
    public boolean dryRun() {
        return review.dryRun();
    }

    /** Refuses the write with status 403, once the rule has returned. */
    public void deny(String reason) {
        denial = requireNonNull(reason, "reason");
    }

    /** Sends the client a warning. */
    public void warn(String warning) {
        review.warnings().add(requireNonNull(warning, "warning"));
    }

    Optional<String> denial() {
        return Optional.ofNullable(denial);
    }
}
