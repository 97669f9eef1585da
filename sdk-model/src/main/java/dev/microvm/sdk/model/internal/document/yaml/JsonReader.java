package dev.microvm.sdk.model.internal.document.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Reads a run of JSON values with their lines. A YAML parser would trip over tabs and some escapes. */
final class JsonReader {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonParser parser;
    private final Piece piece;

    private JsonReader(JsonParser parser, Piece piece) {
        this.parser = parser;
        this.piece = piece;
    }

    static List<ParsedDocument> read(Piece piece, int firstIndex, Limits limits) {
        try (JsonParser parser = FACTORY.createParser(piece.text())) {
            return new JsonReader(parser, piece).documents(firstIndex, limits);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<ParsedDocument> documents(int firstIndex, Limits limits) {
        List<ParsedDocument> documents = new ArrayList<>();
        try {
            while (parser.nextToken() != null) {
                limits.spendDocument(line());
                NodeBuilder builder = new NodeBuilder(limits);
                Node root = node(builder);
                documents.add(new ParsedDocument(
                        firstIndex + documents.size(), line(), root.value(), root.lines(), builder.duplicates()));
            }
        } catch (IOException | MalformedJsonException e) {
            // Jackson's message quotes the input, which may be a secret.
            throw new MalformedYamlException(
                    Math.min(piece.firstLine() + parser.currentLocation().getLineNr() - 1, piece.lastLine()),
                    "this is not JSON at column " + parser.currentLocation().getColumnNr()
                            + "; look for a missing comma, quote or bracket");
        }
        return documents;
    }

    private Node node(NodeBuilder builder) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            NodeBuilder.Mapping mapping = builder.startMapping(line());
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                mapping.key(parser.currentName(), line());
                parser.nextToken();
                mapping.value(node(builder));
            }
            return mapping.end();
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            NodeBuilder.Sequence sequence = builder.startSequence(line());
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                sequence.add(node(builder));
            }
            return sequence.end();
        }
        return builder.scalar(Json.readValue(parser, parser.currentToken(), null), line());
    }

    private int line() {
        return piece.firstLine() + parser.currentTokenLocation().getLineNr() - 1;
    }
}
