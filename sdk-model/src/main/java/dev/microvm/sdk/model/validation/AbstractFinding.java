package dev.microvm.sdk.model.validation;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** A problem that the validator found, either certain or possible. No part of it quotes a Secret's data. */
@Value.Immutable
@ValueStyle
abstract class AbstractFinding {
    /** Returns the name of the file, or an empty string if the object came from none. */
    @Value.Default
    public String file() {
        return "";
    }

    /** Returns the line of the field, or of its nearest parent, from 1. It is 0 if the object was not read from text. */
    @Value.Default
    public int line() {
        return 0;
    }

    /** Returns the position of the document in its file, from 0. */
    @Value.Default
    public int document() {
        return 0;
    }

    /** Returns the object's kind, or an empty string if the document could not be read. */
    @Value.Default
    public String kind() {
        return "";
    }

    /** Returns the object's namespace, or an empty string. */
    @Value.Default
    public String namespace() {
        return "";
    }

    /** Returns the object's name, or an empty string. */
    @Value.Default
    public String name() {
        return "";
    }

    /** Returns a path such as {@code spec.volumes[0].id}, or an empty string if no one field is at fault. */
    @Value.Default
    public String field() {
        return "";
    }

    /** Returns whether this is certain to fail. */
    public abstract Severity severity();

    /** Returns the layer at which the failure would occur. */
    public abstract Layer layer();

    /** Returns the rule's id, which stays the same from release to release. */
    public abstract String rule();

    /** Returns what is wrong and what to do. The wording may change. */
    public abstract String message();

    /** Returns one line in the form that compilers use, which editors and terminals can link. */
    @Override
    public String toString() {
        String place = file().isEmpty() ? "line " + line() : file() + ":" + line();
        return Stream.of(line() == 0 ? "" : place, severity().value(), withoutPlace())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": ", "", " [" + rule() + "]"))
                .replaceAll("\\p{Cntrl}", " ");
    }

    /** Returns the object, the field and the message. */
    String withoutPlace() {
        String object = (kind() + " " + (namespace().isEmpty() ? "" : namespace() + "/") + name()).strip();
        return Stream.of(object, field(), message())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
    }

    /** Returns everything here as a document, for any JSON library. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("file", file())
                .put("line", line())
                .put("document", document())
                .put("kind", kind())
                .put("namespace", namespace())
                .put("name", name())
                .put("field", field())
                .put("severity", severity().value())
                .put("layer", layer().value())
                .put("rule", rule())
                .put("message", message())
                .build();
    }
}
