package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Test-renders a Go template for machine names, as the webhooks do. It renders fields, plain strings and comments. A
 * template that uses more of Go's language is only checked for unknown functions and unclosed blocks.
 */
final class NamingTemplates {
    private static final String RANDOM = "xxxxx";
    private static final int LONGEST_NAME = 63;
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`";
    private static final Pattern ACTION =
            Pattern.compile("(?:\\s*\\{\\{-\\s|\\{\\{)(/\\*.*?\\*/|.*?)(?:\\s-}}\\s*|}})", Pattern.DOTALL);
    private static final Pattern FIELD = Pattern.compile("\\.|\\$?(?:\\.[A-Za-z_]\\w*+)++");
    private static final Pattern NAME = Pattern.compile("\\w++");
    private static final Pattern WORD = Pattern.compile("(?<![\\w.$'\\\\])[A-Za-z_]\\w*+");
    private static final Set<String> KNOWN_WORDS = Set.of("""
            and or not eq ne lt le gt ge len index slice call print printf println html js urlquery
            if else end range with define template block break continue nil true false""".split("\\s+", -1));

    private NamingTemplates() {}

    /**
     * Returns what is wrong with a template.
     *
     * @param owner the template variable for the object that creates the machines
     */
    static List<String> problems(String template, String owner) {
        List<String> problems = new ArrayList<>(0);
        if (!template.contains("{{ .random }}")) {
            problems.add("invalid template, {{ .random }} is missing");
        }
        Tree data = Tree.of(
                "random",
                RANDOM,
                "cluster",
                Tree.of("name", "cluster"),
                owner,
                Tree.of("name", owner.toLowerCase(Locale.ROOT)));
        try {
            render(template, data).map(NamingTemplates::shortened).stream()
                    .flatMap(name -> Names.dnsSubdomain(name).stream())
                    .forEach(problem -> problems.add(
                            "invalid template, generated names would not be valid Kubernetes object names: "
                                    + problem));
        } catch (IllegalArgumentException e) {
            problems.add("invalid template: " + e.getMessage());
        }
        return problems;
    }

    private static String shortened(String name) {
        return name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME - RANDOM.length()) + RANDOM : name;
    }

    /** Renders the template, or returns empty if it uses Go template features that this class lacks. */
    private static Optional<String> render(String template, Tree data) {
        if (ACTION.matcher(template).replaceAll(" ").contains("{{")) {
            throw notParsed(template, "unclosed action");
        }
        List<String> actions = ACTION.matcher(template)
                .results()
                .map(action -> action.group(1).strip())
                .filter(action -> !isComment(action))
                .toList();
        actions.forEach(action -> checkSyntax(template, action));
        checkBlocks(template, actions);
        if (!actions.stream().allMatch(action -> FIELD.matcher(action).matches() || action.matches("\"[^\"\\\\]*\""))) {
            return Optional.empty();
        }
        return Optional.of(ACTION.matcher(template)
                .replaceAll(action ->
                        Matcher.quoteReplacement(evaluate(action.group(1).strip(), data))));
    }

    private static boolean isComment(String action) {
        return action.startsWith("/*");
    }

    private static void checkSyntax(String template, String action) {
        if (action.isEmpty()) {
            throw notParsed(template, "missing value for command");
        }
        Matcher word = WORD.matcher(action.replaceAll(STRING, " "));
        while (word.find()) {
            if (!KNOWN_WORDS.contains(word.group())) {
                throw notParsed(template, "function " + GoText.quote(word.group()) + " not defined");
            }
        }
    }

    private static void checkBlocks(String template, List<String> actions) {
        int open = 0;
        for (String action : actions) {
            if (action.matches("(?s)(if|range|with|define|block)\\b.*")) {
                open++;
            } else if (action.equals("end") && --open < 0) {
                throw notParsed(template, "unexpected {{end}}");
            }
        }
        if (open > 0) {
            throw notParsed(template, "unexpected EOF");
        }
    }

    private static String evaluate(String action, Tree data) {
        if (!FIELD.matcher(action).matches()) {
            return isComment(action) ? "" : action.substring(1, action.length() - 1);
        }
        Object value = data;
        for (String key : NAME.matcher(action).results().map(MatchResult::group).toList()) {
            value = value instanceof Tree tree ? tree.get(key) : null;
            if (value == null) {
                throw new IllegalArgumentException("rendering template: map has no entry for key " + GoText.quote(key));
            }
        }
        return GoText.plain(value);
    }

    private static IllegalArgumentException notParsed(String template, String why) {
        return new IllegalArgumentException("parsing template " + GoText.quote(template) + ": " + why);
    }
}
