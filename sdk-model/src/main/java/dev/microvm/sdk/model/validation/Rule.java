package dev.microvm.sdk.model.validation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.internal.validation.Item;
import dev.microvm.sdk.model.internal.validation.Problems;
import dev.microvm.sdk.model.internal.validation.RuleInfo;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.function.BiConsumer;

/**
 * A custom rule, for {@link Validator.Builder#addRule}. Its findings are in the {@link Layer#CLUSTER} layer, and it can
 * be switched off like any other.
 *
 * <pre>{@code
 * Rule owned = Rule.of("acme-owner", MicrovmCluster.TYPE, (cluster, context) -> {
 *     if (!cluster.labels().containsKey("owner")) {
 *         context.error("metadata.labels", "add the label owner, with your team's name");
 *     }
 * });
 * }</pre>
 */
public final class Rule {
    private final RuleInfo info;
    private final BiConsumer<Resource, RuleContext> check;

    private Rule(RuleInfo info, BiConsumer<Resource, RuleContext> check) {
        this.info = info;
        this.check = check;
    }

    /**
     * Returns a rule for each object of one type. The check also sees objects that break other rules, and any exception
     * that it throws propagates to the caller of the validator.
     *
     * @param id lower-case letters, digits and hyphens; a prefix of your own keeps it clear of later built-in rules
     * @throws IllegalArgumentException if the id has anything else
     */
    public static <T extends Resource> Rule of(String id, ResourceType<T> type, BiConsumer<T, RuleContext> check) {
        requireNonNull(type, "type");
        requireNonNull(check, "check");
        return of(id, (resource, context) -> {
            if (type.matches(resource)) {
                check.accept(type.convert(resource), context);
            }
        });
    }

    /**
     * Returns a rule for every object, whatever its kind.
     *
     * @throws IllegalArgumentException if the id has anything but lower-case letters, digits and hyphens
     */
    public static Rule of(String id, BiConsumer<Resource, RuleContext> check) {
        if (!id.matches("[a-z0-9][-a-z0-9]*")) {
            throw new IllegalArgumentException("A rule's id reads like acme-small-machines, not \"" + id + '"');
        }
        return new Rule(new RuleInfo(id, Layer.CLUSTER.value(), ""), requireNonNull(check, "check"));
    }

    /** Returns the id that the rule's findings carry. */
    public String id() {
        return info.id();
    }

    void run(Item item, Manifests readable, Problems problems) {
        check.accept(item.resource(), new RuleContext(info, item, readable, problems));
    }

    @Override
    public String toString() {
        return "Rule " + id();
    }
}
