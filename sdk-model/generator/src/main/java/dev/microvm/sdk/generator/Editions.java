package dev.microvm.sdk.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The releases or API versions that one schema file describes, oldest first. */
record Editions(List<String> names) {
    /** A word of a schema, and the editions that its {@code @} mark leaves it in. */
    record Marked(String text, List<String> editions) {
        boolean isInAny(List<String> wanted) {
            return editions.isEmpty() || !Collections.disjoint(editions, wanted);
        }
    }

    /** Splits a word such as {@code required@v1,v3..} from its mark. An unmarked word gets no editions. */
    Marked mark(String word) {
        int at = word.lastIndexOf('@');
        if (at < 0) {
            return new Marked(word, List.of());
        }
        List<String> chosen = new ArrayList<>();
        for (String range : word.substring(at + 1).split(",", -1)) {
            String[] ends = range.split("\\.\\.", -1);
            String last = ends[ends.length - 1];
            int from = ends[0].isEmpty() ? 0 : position(ends[0]);
            int to = last.isEmpty() ? names.size() - 1 : position(last);
            if (ends.length > 2 || from > to) {
                throw new SchemaException("\"" + range + "\" is not a range of editions");
            }
            chosen.addAll(names.subList(from, to + 1));
        }
        return new Marked(word.substring(0, at), chosen);
    }

    /** Describes a set of editions for a reader, as in "up to v1 and from v3". */
    String describe(List<String> chosen) {
        List<String> runs = new ArrayList<>();
        int from = 0;
        while (from < names.size()) {
            int end = from;
            while (end < names.size() && chosen.contains(names.get(end))) {
                end++;
            }
            if (end > from) {
                runs.add(describeRun(from, end - 1));
            }
            from = end + 1;
        }
        return String.join(" and ", runs);
    }

    private String describeRun(int from, int to) {
        if (to == names.size() - 1) {
            return "from " + names.get(from);
        }
        if (from == to) {
            return "in " + names.get(from);
        }
        return (from == 0 ? "up to " : "from " + names.get(from) + " to ") + names.get(to);
    }

    private int position(String name) {
        int position = names.indexOf(name);
        if (position < 0) {
            throw new SchemaException("the edition \"" + name + "\" is not one of " + names);
        }
        return position;
    }
}
