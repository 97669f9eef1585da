package dev.microvm.sdk.model.internal.document.template;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds variables that were never substituted, without mistaking a script's own {@code ${NAME}} for one. */
public final class Placeholders {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\s*+#?([\\p{L}\\p{Nd}_]++)");

    private static final Pattern ESCAPE = Pattern.compile("\\$\\$(?:\\{\\s*+#?([\\p{L}\\p{Nd}_]++))?");

    /** The parts of a kubeadm spec that become a file in the guest, which a command there can fill in. */
    private static final Set<String> KUBEADM_FILE =
            Set.of("clusterConfiguration", "initConfiguration", "joinConfiguration");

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
            "preCommands",
            "postCommands",
            "extraObjects",
            "addons",
            "patches");

    private final Set<String> escaped;
    private final Map<FieldPath, String> found = new LinkedHashMap<>();

    private Placeholders(Set<String> escaped) {
        this.escaped = escaped;
    }

    /** Returns the names that a template writes as {@code $${NAME}}, which are not substituted. */
    public static Set<String> escapedIn(String template) {
        return ESCAPE.matcher(template)
                .results()
                .flatMap(escape -> Stream.ofNullable(escape.group(1)))
                .distinct()
                .limit(Expansion.MAX_VARIABLES)
                .collect(Collectors.collectingAndThen(Collectors.toSet(), Collections::unmodifiableSet));
    }

    /** Returns the name of the first variable in each field that has one, other than the escaped ones. */
    public static Map<FieldPath, String> in(Tree resource, Set<String> escaped) {
        Placeholders search = new Placeholders(escaped);
        String apiVersion = resource.string("apiVersion");
        if (apiVersion.contains("cluster.x-k8s.io/") || apiVersion.contains("microvm.dev/")) {
            search.collect(resource, FieldPath.ROOT, false);
        } else {
            // Nothing is known of this kind's other fields.
            search.collect(resource.get("metadata"), FieldPath.of("metadata"), false);
        }
        return search.found;
    }

    private void collect(@Nullable Object value, FieldPath path, boolean filledByGuest) {
        if (value instanceof String text && text.contains("${") && found.size() < Limits.MAX_PROBLEMS) {
            VARIABLE.matcher(text)
                    .results()
                    // An escaped variable shows that the text is an unrendered template, even
                    // in a field that the guest fills in.
                    .filter(variable -> !filledByGuest || text.startsWith("$", variable.start() - 1))
                    .map(variable -> variable.group(1))
                    .filter(name -> !escaped.contains(name))
                    .findFirst()
                    .ifPresent(name -> found.put(path, name));
        } else if (value instanceof Tree tree) {
            tree.forEach((key, child) -> {
                if (!FREE_TEXT.contains(key)) {
                    collect(
                            child,
                            path.child(key),
                            filledByGuest || (KUBEADM_FILE.contains(key) && runsEnvsubst(tree)));
                }
            });
        } else if (value instanceof List<?> items) {
            for (int i = 0; i < items.size(); i++) {
                collect(items.get(i), path.index(i), filledByGuest);
            }
        }
    }

    private static boolean runsEnvsubst(Tree kubeadmSpec) {
        return Stream.concat(
                        kubeadmSpec.strings("preKubeadmCommands").stream(),
                        kubeadmSpec.trees("files").stream().map(file -> file.string("content")))
                .anyMatch(script -> script.contains("envsubst"));
    }
}
