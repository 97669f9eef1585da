package dev.microvm.sdk.model.internal.document.yaml;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes a tree value in block style, quoting each string that some common reader would take for another type. */
final class YamlWriter {
    private static final Resolver YAML_1_1 = new Resolver();
    private static final Pattern HALF_PAIR = Pattern.compile("\\p{Cs}");
    /**
     * Matches text that PyYAML, which cloud-init uses, reads as a number or a time although SnakeYAML does not. PyYAML
     * then fails on some of it.
     */
    private static final Pattern NUMBER_TO_PYYAML = Pattern.compile(
            "[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]+|[0-9][0-9_]*(?::[0-5]?[0-9])*+\\.[0-9_]*([eE][-+][0-9]+)?|[1-9][0-9_]*(?::[0-5]?[0-9])*+)"
                    + "|\\.[0-9_]+([eE][-+][0-9]+)?|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt]|[ \\t]+)[0-9]{1,2}:[0-9]{2}:[0-9]{2}.*");

    private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);
    private static final ImplicitTuple TAGGED = new ImplicitTuple(false, false);

    private final Emitter emitter;

    private YamlWriter(Writer out) {
        DumperOptions options = new DumperOptions();
        options.setSplitLines(false);
        emitter = new Emitter(out, options);
    }

    static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try {
            new YamlWriter(text).document(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void document(@Nullable Object value) throws IOException {
        emitter.emit(new StreamStartEvent(null, null));
        emitter.emit(new DocumentStartEvent(null, null, false, null, null));
        value(value);
        emitter.emit(new DocumentEndEvent(null, null, false));
        emitter.emit(new StreamEndEvent(null, null));
    }

    private void value(@Nullable Object value) throws IOException {
        if (value instanceof Tree tree) {
            emitter.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (int i = 0; i < tree.size(); i++) {
                value(tree.keyAt(i));
                value(tree.valueAt(i));
            }
            emitter.emit(new MappingEndEvent(null, null));
        } else if (value instanceof List<?> items) {
            emitter.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (Object item : items) {
                value(item);
            }
            emitter.emit(new SequenceEndEvent(null, null));
        } else if (value instanceof String given) {
            // The emitter would join half a surrogate pair to the next character. The API server replaces it too.
            String text = HALF_PAIR.matcher(given).replaceAll("\uFFFD");
            emitter.emit(new ScalarEvent(null, null, UNTAGGED, text, null, null, styleOf(text)));
        } else if (value instanceof Double && Scalars.wholeIfPossible(value) instanceof Long) {
            String tag = Scalars.TAG_PREFIX + "float";
            emitter.emit(new ScalarEvent(null, tag, TAGGED, value.toString(), null, null, ScalarStyle.PLAIN));
        } else {
            // YAML 1.1 wants a sign in every exponent.
            String text = String.valueOf(value).replaceFirst("E(?=\\d)", "E+");
            emitter.emit(new ScalarEvent(null, null, UNTAGGED, text, null, null, ScalarStyle.PLAIN));
        }
    }

    /**
     * Chooses the quoting. The emitter adds the quotes that the syntax needs; this adds those that keep the value's
     * type and content.
     */
    private static ScalarStyle styleOf(String text) {
        if (text.chars().anyMatch(YamlWriter::needsEscape)) {
            return ScalarStyle.DOUBLE_QUOTED;
        }
        if (text.contains("\n")) {
            boolean blankEdges = Character.isWhitespace(text.charAt(0)) || text.endsWith("\n\n");
            return blankEdges ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.LITERAL;
        }
        boolean staysText = Scalars.resolve(text) instanceof String
                && YAML_1_1.resolve(NodeId.scalar, text, true).equals(Tag.STR)
                && !NUMBER_TO_PYYAML.matcher(text).matches()
                && !text.equals("=");
        return staysText ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED;
    }

    /** Control characters, and those that some readers take for a line end or a byte-order mark. */
    private static boolean needsEscape(int c) {
        return (c != '\n' && Character.isISOControl(c)) || c == 0xA0 || c == 0x2028 || c == 0x2029 || c == 0xFEFF;
    }
}
