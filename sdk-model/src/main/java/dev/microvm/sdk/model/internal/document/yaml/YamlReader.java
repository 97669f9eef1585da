package dev.microvm.sdk.model.internal.document.yaml;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/** Builds one document from SnakeYAML's parser events, so that none of its own typing rules apply. */
final class YamlReader {
    private final Piece piece;
    private final Parser parser;
    private final NodeBuilder builder;
    private final Map<String, Node> anchors = new HashMap<>();

    YamlReader(Piece piece, Limits limits) {
        this.piece = piece;
        this.parser = new ParserImpl(new TextReader(piece.text()), new LoaderOptions());
        this.builder = new NodeBuilder(limits);
    }

    /** Returns the piece's document, unless it is empty or null. */
    List<ParsedDocument> read(int index) {
        parser.getEvent();
        if (parser.getEvent().is(Event.ID.StreamEnd)) {
            return List.of();
        }
        Node root = node(parser.getEvent());
        parser.getEvent();
        Event after = parser.getEvent();
        if (!after.is(Event.ID.StreamEnd)) {
            throw new MalformedYamlException(lineOf(after), "a new document must start with '---' on its own line");
        }
        return root.value() == null
                ? List.of()
                : List.of(
                        new ParsedDocument(index, piece.lastLine(), root.value(), root.lines(), builder.duplicates()));
    }

    private Node node(Event event) {
        int line = lineOf(event);
        if (event instanceof AliasEvent alias) {
            Node original = anchors.get(alias.getAnchor());
            if (original == null) {
                throw new MalformedYamlException(
                        line,
                        "this alias names no anchor that is complete earlier in the same document;"
                                + " put text that starts with '*' in quotes");
            }
            return builder.copyOf(original, line);
        }
        Node node;
        if (event instanceof ScalarEvent scalar) {
            node = builder.scalar(Scalars.read(scalar.getValue(), scalar.getTag(), scalar.isPlain(), line), line);
        } else {
            node = event instanceof MappingStartEvent ? mapping(line) : sequence(line);
        }
        if (event instanceof NodeEvent named && named.getAnchor() != null) {
            anchors.put(named.getAnchor(), node);
        }
        return node;
    }

    private Node sequence(int line) {
        NodeBuilder.Sequence sequence = builder.startSequence(line);
        for (Event item = parser.getEvent(); !item.is(Event.ID.SequenceEnd); item = parser.getEvent()) {
            sequence.add(node(item));
        }
        return sequence.end();
    }

    private Node mapping(int line) {
        NodeBuilder.Mapping mapping = builder.startMapping(line);
        for (Event key = parser.getEvent(); !key.is(Event.ID.MappingEnd); key = parser.getEvent()) {
            if (key instanceof ScalarEvent scalar
                    && scalar.isPlain()
                    && scalar.getValue().equals("<<")) {
                mapping.merge(node(parser.getEvent()), lineOf(key));
            } else {
                mapping.key(key(key), lineOf(key));
                mapping.value(node(parser.getEvent()));
            }
        }
        return mapping.end();
    }

    private String key(Event event) {
        Object key;
        if (event instanceof ScalarEvent scalar && scalar.getAnchor() == null) {
            if (scalar.isPlain() && scalar.getValue().startsWith("\u00A0")) {
                throw new MalformedYamlException(lineOf(event), Hints.NO_BREAK_SPACES);
            }
            key = Scalars.read(scalar.getValue(), scalar.getTag(), scalar.isPlain(), lineOf(event));
        } else {
            key = node(event).value();
        }
        if (key == null || key instanceof Tree || key instanceof List) {
            throw new MalformedYamlException(lineOf(event), "a key must be text; put it in quotes");
        }
        return key.toString();
    }

    private int lineOf(Event event) {
        return Math.min(piece.firstLine() + event.getStartMark().getLine(), piece.lastLine());
    }
}
