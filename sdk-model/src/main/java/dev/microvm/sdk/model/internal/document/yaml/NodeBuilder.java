package dev.microvm.sdk.model.internal.document.yaml;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Assembles one document from a parser's events. YAML and JSON share it, and so share limits and messages. */
final class NodeBuilder {
    private static final int MAX_DUPLICATES = 20;

    private final Limits limits;
    private final Deque<Container> open = new ArrayDeque<>();
    private final List<SyntaxProblem> duplicates = new ArrayList<>();

    NodeBuilder(Limits limits) {
        this.limits = limits;
    }

    List<SyntaxProblem> duplicates() {
        return List.copyOf(duplicates);
    }

    Node scalar(@Nullable Object value, int line) {
        int characters = value instanceof String text ? text.length() : 0;
        limits.spend(1, characters, line);
        return new Node(value, Lines.at(line), 1, characters, 0);
    }

    Node copyOf(Node original, int line) {
        limits.spend(original.values(), original.characters(), line);
        Limits.checkDepth(open.size() + original.height(), line);
        return original;
    }

    Mapping startMapping(int line) {
        return start(new Mapping(line));
    }

    Sequence startSequence(int line) {
        return start(new Sequence(line));
    }

    private <C extends Container> C start(C container) {
        open.addLast(container);
        limits.spend(1, 0, container.line);
        Limits.checkDepth(open.size(), container.line);
        return container;
    }

    private String path() {
        String path = open.stream().map(Container::step).collect(Collectors.joining());
        return Summaries.shorten(path.startsWith(".") ? path.substring(1) : path);
    }

    abstract class Container {
        final int line;
        private long values = 1;
        long characters;
        private int height;

        Container(int line) {
            this.line = line;
        }

        /** Returns the part of a field path that leads to the child being read. */
        abstract String step();

        void count(Node child) {
            values += child.values();
            characters += child.characters();
            height = Math.max(height, child.height());
        }

        Node close(Object value, Lines lines) {
            open.removeLast();
            return new Node(value, lines, values, characters, height + 1);
        }
    }

    final class Sequence extends Container {
        private final List<@Nullable Object> items = new ArrayList<>();
        private final List<Lines> itemLines = new ArrayList<>();

        private Sequence(int line) {
            super(line);
        }

        void add(Node item) {
            count(item);
            items.add(item.value());
            itemLines.add(item.lines());
        }

        Node end() {
            return close(Tree.listOf(items), new Lines(line, Map.of(), itemLines));
        }

        @Override
        String step() {
            return "[" + items.size() + "]";
        }
    }

    final class Mapping extends Container {
        private final Tree.Builder fields = Tree.builder();
        private final Map<String, Lines> fieldLines = new HashMap<>();
        private final Set<String> merged = new HashSet<>();
        private String key = "";
        private int keyLine;

        private Mapping(int line) {
            super(line);
        }

        void key(String name, int line) {
            if (name.length() > Limits.MAX_KEY) {
                throw Limits.exceeded(line, "a key of more than " + Limits.MAX_KEY + " characters");
            }
            key = name;
            keyLine = line;
            characters += name.length();
            limits.spend(0, name.length(), line);
            Lines earlier = fieldLines.get(name);
            if (earlier != null && !merged.remove(name) && duplicates.size() < MAX_DUPLICATES) {
                String message = "the key \"" + name + "\" is already set " + linesAbove(line - earlier.line())
                        + (open.size() == 1 ? "; a '---' or some indentation may be missing" : "; remove one");
                duplicates.add(new SyntaxProblem(SyntaxProblem.Kind.DUPLICATE_KEY, line, path(), message));
            }
        }

        void value(Node value) {
            count(value);
            fields.put(key, value.value());
            fieldLines.put(key, value.lines().movedTo(keyLine));
        }

        /** Applies a {@code <<} key. Keys written out win over merged ones, and earlier sources over later ones. */
        void merge(Node source, int line) {
            count(source);
            if (source.value() instanceof List<?> sources) {
                for (int i = 0; i < sources.size(); i++) {
                    mergeOne(sources.get(i), source.lines().item(i), line);
                }
            } else {
                mergeOne(source.value(), source.lines(), line);
            }
        }

        private void mergeOne(@Nullable Object source, Lines lines, int line) {
            if (!(source instanceof Tree tree)) {
                throw new MalformedYamlException(line, "'<<' can merge only an object or a list of objects");
            }
            tree.forEach((name, value) -> {
                if (fieldLines.putIfAbsent(name, lines.field(name)) == null) {
                    fields.put(name, value);
                    merged.add(name);
                }
            });
        }

        Node end() {
            return close(fields.build(), new Lines(line, fieldLines, List.of()));
        }

        @Override
        String step() {
            return "." + key;
        }
    }

    private static String linesAbove(int distance) {
        return distance == 0 ? "on this line" : distance == 1 ? "on the line above" : distance + " lines above";
    }
}
