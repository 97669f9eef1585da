package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The schema of a built-in kind: a Go struct, with defaults and rules that are written in code. */
public final class StructSchema implements KindSchema {
    /** A kind's own rules. */
    @FunctionalInterface
    public interface Rules {
        List<FieldError> check(Tree object, @Nullable Tree old);
    }

    private final Tree shape;
    private final Schema root;
    private final UnaryOperator<Tree> defaults;
    private final Rules rules;
    private final Function<Tree, List<String>> warnings;

    /** Takes a shape that was written with {@link BuiltinShapes}. */
    public StructSchema(Tree shape, UnaryOperator<Tree> defaults, Rules rules) {
        this(shape, defaults, rules, object -> List.of());
    }

    /** Also takes a function that returns the warnings for a valid object. */
    StructSchema(Tree shape, UnaryOperator<Tree> defaults, Rules rules, Function<Tree, List<String>> warnings) {
        this.warnings = warnings;
        this.shape = shape;
        this.root = Schema.compile(shape);
        this.defaults = defaults;
        this.rules = rules;
    }

    public Tree shape() {
        return shape;
    }

    /** Returns the struct with nothing set, before any default. */
    public Tree blank() {
        return new StructDecoder().fields(root, Tree.EMPTY, FieldPath.ROOT);
    }

    @Override
    public Schema root() {
        return root;
    }

    @Override
    public Decoded decode(Tree object) {
        StructDecoder decoder = new StructDecoder();
        Tree decoded = decoder.fields(root, object, FieldPath.ROOT);
        // The second pass puts what the defaults added in its place, and drops what they emptied.
        Tree defaulted = defaults.apply(decoded);
        Tree result = defaulted.isSame(decoded) ? decoded : decoder.fields(root, defaulted, FieldPath.ROOT);
        return new Decoded(result, decoder.unknownFields(), decoder.malformed());
    }

    @Override
    public Verdict validate(Tree object, @Nullable Tree old) {
        List<FieldError> errors = rules.check(object, old);
        return new Verdict(errors, errors.isEmpty() ? warnings.apply(object) : List.of(), List.of());
    }
}
