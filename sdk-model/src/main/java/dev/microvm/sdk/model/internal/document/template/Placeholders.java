package dev.microvm.sdk.model.internal.document.template;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds variables that were never substituted, without mistaking a script's own {@code ${NAME}} for one. */
public final class Placeholders {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\s*+#?([\\p{L}\\p{Nd}_]++)");

    /** Fields that hold scripts, files or free text. */
    private static final Set<String> FREE_TEXT = Set.of(
            "annotations",
            "status",
            "bootCommands",
            "preKubeadmCommands",
            "postKubeadmCommands",
            "files",
            "ignition",
            "users",
            "kernelCmdline",
            "addons",
            "patches");

    private Placeholders() {}

    /** Returns the name of the first variable in each field that has one, by the field's path. */
    public static Map<String, String> in(Tree resource) {
        Map<String, String> found = new LinkedHashMap<>();
        String apiVersion = resource.string("apiVersion");
        if (apiVersion.contains("cluster.x-k8s.io/") || apiVersion.contains("microvm.dev/")) {
            collect(resource, "", found);
        } else {
            // Nothing is known of this kind's other fields.
            collect(resource.get("metadata"), "metadata", found);
        }
        return found;
    }

    /** Returns the message for a variable that has no value. */
    public static String unset(String name) {
        return "the variable " + name + " is not set; give it a value, or a default as in ${" + name + ":=value}";
    }

    private static void collect(@Nullable Object value, String path, Map<String, String> found) {
        if (value instanceof String text && text.contains("${")) {
            Matcher variable = VARIABLE.matcher(text);
            if (variable.find()) {
                found.put(path, variable.group(1));
            }
        } else if (value instanceof Tree tree) {
            tree.forEach((key, child) -> {
                if (!FREE_TEXT.contains(key)) {
                    collect(child, path.isEmpty() ? key : path + "." + key, found);
                }
            });
        } else if (value instanceof List<?> items) {
            for (int i = 0; i < items.size(); i++) {
                collect(items.get(i), path + "[" + i + "]", found);
            }
        }
    }
}
