package dev.microvm.sdk.model.internal.document.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What each operator of a {@code ${...}} does to a value. */
final class Operators {
    /** How much slower a glob is matched than plain text. */
    private static final int GLOB_COST = 16;

    private Operators() {}

    /** Returns a bound on the steps that {@link #apply} takes. */
    static long cost(String operator, String value, List<String> arguments) {
        if (operator.startsWith("#") || operator.startsWith("%") || operator.startsWith("/")) {
            long pattern = arguments.get(0).length() + 1L;
            return (value.length() + pattern) * pattern * (operator.startsWith("/") ? 1 : GLOB_COST);
        }
        return value.length();
    }

    static String apply(String operator, String value, List<String> arguments) {
        return switch (operator) {
            case "" -> value;
            case "len" -> String.valueOf(value.getBytes(UTF_8).length);
            case "^^" -> value.toUpperCase(Locale.ROOT);
            case ",," -> value.toLowerCase(Locale.ROOT);
            case "^", "," -> {
                int first = value.isEmpty() ? 0 : value.offsetByCodePoints(0, 1);
                yield apply(operator + operator, value.substring(0, first), arguments) + value.substring(first);
            }
            case ":" -> substring(value, arguments);
            case "#", "##", "%", "%%" -> trim(operator, value, arguments.get(0));
            case "/", "//", "/#", "/%" -> replace(operator, value, arguments.get(0), arguments.get(1));
            default -> value.isEmpty() ? arguments.get(0) : value;
        };
    }

    private static String substring(String value, List<String> arguments) {
        if (!arguments.stream().allMatch(argument -> argument.matches("\\d{1,9}"))) {
            return value;
        }
        byte[] bytes = value.getBytes(UTF_8);
        int start = Math.min(Integer.parseInt(arguments.get(0)), bytes.length);
        int length = arguments.size() > 1 ? Integer.parseInt(arguments.get(1)) : bytes.length;
        return new String(bytes, start, Math.min(length, bytes.length - start), UTF_8);
    }

    private static String replace(String operator, String value, String target, String replacement) {
        if (operator.equals("//")) {
            long growth = (long) occurrences(value, target) * (replacement.length() - target.length());
            if (value.length() + growth > Limits.MAX_BYTES) {
                throw Limits.tooLong(1);
            }
            // String.replace would find an empty target between the halves of a surrogate pair.
            return target.isEmpty()
                    ? value.codePoints()
                            .mapToObj(c -> Character.toString(c) + replacement)
                            .collect(Collectors.joining("", replacement, ""))
                    : value.replace(target, replacement);
        }
        int at = operator.equals("/")
                ? value.indexOf(target)
                : operator.equals("/#") ? 0 : value.length() - target.length();
        boolean applies = value.startsWith(target, at) && (operator.equals("/") || !replacement.isEmpty());
        return applies ? value.substring(0, at) + replacement + value.substring(at + target.length()) : value;
    }

    private static int occurrences(String value, String target) {
        if (target.isEmpty()) {
            return value.codePointCount(0, value.length()) + 1;
        }
        int count = 0;
        for (int at = value.indexOf(target); at >= 0; at = value.indexOf(target, at + target.length())) {
            count++;
        }
        return count;
    }

    /**
     * Removes a prefix or suffix that matches a glob, in a single regex match. The greediness of the stars, or of the
     * kept part, selects the longest or the shortest match.
     */
    private static String trim(String operator, String value, String glob) {
        String regex = switch (operator) {
            case "#" -> regexOf(glob, ".*?") + "(.*)";
            case "##" -> regexOf(glob, ".*") + "(.*)";
            case "%" -> "(.*)" + regexOf(glob, ".*");
            default -> "(.*?)" + regexOf(glob, ".*");
        };
        try {
            Matcher kept = Pattern.compile(regex, Pattern.DOTALL).matcher(value);
            return kept.matches() ? kept.group(1) : value;
        } catch (PatternSyntaxException e) {
            return value;
        }
    }

    private static String regexOf(String glob, String star) {
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < glob.length(); i++) {
            char c = glob.charAt(i);
            int classEnd = c == '[' ? glob.indexOf(']', i) : -1;
            if (c == '*' || c == '?') {
                regex.append(c == '*' ? star : ".");
            } else if (classEnd > 0) {
                regex.append(glob, i, classEnd + 1);
                i = classEnd;
            } else {
                i += c == '\\' && i + 1 < glob.length() ? 1 : 0;
                regex.append(Pattern.quote(glob.substring(i, i + 1)));
            }
        }
        return regex.toString();
    }
}
