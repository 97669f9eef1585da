package dev.microvm.sdk.model.internal.document.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What each operator of a {@code ${...}} does to a value. */
final class Operators {
    private Operators() {}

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
            long growth = (value.length() / Math.max(1, target.length()) + 1L) * replacement.length();
            if (growth > Limits.MAX_BYTES) {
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

    private static String trim(String operator, String value, String glob) {
        Pattern pattern;
        try {
            pattern = Pattern.compile(regexOf(glob), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            return value;
        }
        boolean prefix = operator.startsWith("#");
        for (int step = 0; step <= value.length(); step++) {
            int dropped = operator.length() == 2 ? value.length() - step : step;
            int cut = prefix ? dropped : value.length() - dropped;
            boolean splitsPair = cut < value.length() && Character.isLowSurrogate(value.charAt(cut));
            if (!splitsPair && pattern.matches(prefix ? value.substring(0, cut) : value.substring(cut))) {
                return prefix ? value.substring(cut) : value.substring(0, cut);
            }
        }
        return value;
    }

    private static String regexOf(String glob) {
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < glob.length(); i++) {
            char c = glob.charAt(i);
            int classEnd = c == '[' ? glob.indexOf(']', i) : -1;
            if (c == '*' || c == '?') {
                regex.append(c == '*' ? ".*" : ".");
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
