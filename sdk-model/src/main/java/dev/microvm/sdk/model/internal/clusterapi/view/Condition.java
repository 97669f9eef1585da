package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One condition of an object, in both of the forms that Cluster API writes. Either may be empty. The newer form has the
 * more precise status, but only the older has a severity, and often only its message has the error itself.
 */
public record Condition(CapiObject object, String type, Tree newer, Tree legacy) {
    public static Condition of(CapiObject object, String type) {
        return of(object, type, type);
    }

    /** Reads a condition whose two forms have different names. */
    public static Condition of(CapiObject object, String type, String legacyType) {
        return new Condition(object, type, object.condition(type), object.legacyCondition(legacyType));
    }

    public static List<Condition> allOf(CapiObject object) {
        return object.conditions().stream()
                .map(condition -> condition.string("type"))
                .distinct()
                .map(type -> of(object, type))
                .toList();
    }

    public boolean exists() {
        return !preferred().isEmpty();
    }

    public boolean isTrue() {
        return preferred().string("status").equals("True");
    }

    public boolean isFalse() {
        return preferred().string("status").equals("False");
    }

    /** Tells whether the older form is False with the severity Warning or Error. */
    public boolean isSevere() {
        return legacy.string("status").equals("False")
                && List.of("Warning", "Error").contains(legacy.string("severity"));
    }

    public boolean hasSeverity() {
        return !legacy.string("severity").isEmpty();
    }

    public String reason() {
        return preferred().string("reason");
    }

    /** Tells whether either form has this reason. */
    public boolean hasReason(String reason) {
        return newer.string("reason").equals(reason) || legacy.string("reason").equals(reason);
    }

    /** Returns the messages of both forms on one line, leaving out a message that the other contains. */
    public String message() {
        String first = oneLine(newer);
        String second = oneLine(legacy);
        if (first.contains(second)) {
            return first;
        }
        return second.contains(first) ? second : first + "; " + second;
    }

    /** Returns the reason and the message, omitting whichever is empty. */
    public String explanation() {
        return Stream.of(reason(), message()).filter(part -> !part.isEmpty()).collect(Collectors.joining(": "));
    }

    /** Returns the names of each {@code thing}, such as "Etcd member", that a control plane says has no Machine. */
    public List<String> namesWithoutMachine(String thing) {
        return Pattern.compile(Pattern.quote(thing) + " ([^;]+?) does not have a corresponding Machine")
                .matcher(message())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Returns when either form last changed, or else when the object was created. */
    public Instant since() {
        return Collections.max(List.of(since(newer), since(legacy)));
    }

    private Instant since(Tree form) {
        return Timestamps.parse(form.string("lastTransitionTime")).orElseGet(object::created);
    }

    /** Returns the newer form if there is one. Releases before 1.9, and the provider, have only the older form. */
    private Tree preferred() {
        return newer.isEmpty() ? legacy : newer;
    }

    /** Joins the message into one line. Cluster API writes it as a list, with an asterisk before each item. */
    private static String oneLine(Tree form) {
        return form.string("message")
                .lines()
                .map(String::strip)
                .map(line -> line.startsWith("* ") ? line.substring(2) : line)
                .filter(line -> !line.isEmpty())
                .reduce((text, line) -> text + (text.endsWith(":") ? " " : "; ") + line)
                .orElse("");
    }

    /** Quotes the condition, after the name of its object. */
    @Override
    public String toString() {
        String explanation = explanation();
        return object + " reports " + type + "=" + preferred().string("status")
                + (explanation.isEmpty() ? "" : ", " + explanation);
    }
}
