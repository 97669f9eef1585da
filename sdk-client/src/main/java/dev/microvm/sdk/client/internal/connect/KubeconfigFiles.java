package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Kubeconfig files merged as kubectl merges them: the first file to give a name, or a current context, wins. */
final class KubeconfigFiles {
    /** A cluster, user or context, with the folder that its relative paths start from. */
    record Entry(Tree body, Path folder) {
        Optional<Path> path(String key) {
            return body.string(key).isEmpty() ? Optional.empty() : Optional.of(folder.resolve(body.string(key)));
        }

        /** Returns the PEM text under {@code key-data}, else in the file under {@code key}, else an empty string. */
        String pem(String key) {
            String data = body.string(key + "-data");
            if (data.isEmpty()) {
                return path(key)
                        .map(file -> Misconfigured.readNonEmpty(file, key + " file"))
                        .orElse("");
            }
            try {
                return new String(Base64.getDecoder().decode(data.replaceAll("\\s", "")), StandardCharsets.UTF_8);
            } catch (IllegalArgumentException e) {
                throw Misconfigured.because("The kubeconfig's " + key + "-data is not Base64");
            }
        }

        @Override
        public String toString() {
            return "Entry[folder=" + folder + "]";
        }
    }

    private static final List<String> SECTIONS = List.of("cluster", "user", "context");

    private final Map<String, Entry> entries = new HashMap<>();
    private final List<String> origins = new ArrayList<>();
    private String currentContext = "";

    static KubeconfigFiles read(List<Path> files) {
        KubeconfigFiles merged = new KubeconfigFiles();
        for (Path file : files) {
            merged.add(
                    Misconfigured.readFile(file, "kubeconfig"),
                    file.toString(),
                    Objects.requireNonNull(file.toAbsolutePath().getParent()));
        }
        return merged;
    }

    static KubeconfigFiles parse(String text) {
        KubeconfigFiles merged = new KubeconfigFiles();
        merged.add(text, "text", Path.of("").toAbsolutePath());
        return merged;
    }

    private void add(String text, String origin, Path folder) {
        origins.add(origin);
        Tree config = document(text, origin);
        if (currentContext.isEmpty()) {
            currentContext = config.string("current-context");
        }
        for (String section : SECTIONS) {
            for (Tree item : config.trees(section + "s")) {
                entries.putIfAbsent(section + "/" + item.string("name"), new Entry(item.tree(section), folder));
            }
        }
    }

    private static Tree document(String text, String origin) {
        try {
            return Yaml.readConfiguration(text);
        } catch (MalformedYamlException e) {
            throw Misconfigured.because("The kubeconfig " + origin + " is malformed at " + e.getMessage(), e);
        }
    }

    boolean hasCurrentContext() {
        return !currentContext.isEmpty();
    }

    /** Returns the settings of a context, or of the current one if the name is empty. */
    ServerSettings settings(String contextName, Consumer<String> warnings) {
        String name = contextName.isEmpty() ? currentContext : contextName;
        if (name.isEmpty()) {
            throw Misconfigured.because(this + " has no current-context");
        }
        Tree context = entry("context", name).body();
        Entry cluster = entry("cluster", context.string("cluster"));
        Entry user = context.string("user").isEmpty()
                ? new Entry(Tree.EMPTY, cluster.folder())
                : entry("user", context.string("user"));
        if (cluster.body().string("server").isEmpty()) {
            throw Misconfigured.because(
                    this + " gives no server for the cluster \"" + context.string("cluster") + "\"");
        }
        return new ServerSettings(
                cluster.body().string("server"),
                () -> cluster.pem("certificate-authority"),
                cluster.body().isTrue("insecure-skip-tls-verify"),
                cluster.body().string("tls-server-name"),
                cluster.body().string("proxy-url"),
                UserCredentials.of(user, cluster, warnings),
                UserCredentials.impersonation(user.body()),
                context.string("namespace"));
    }

    private Entry entry(String section, String name) {
        Entry entry = entries.get(section + "/" + name);
        if (entry == null) {
            throw Misconfigured.because(this + " has no " + section + " named \"" + name + "\"");
        }
        return entry;
    }

    @Override
    public String toString() {
        return "The kubeconfig " + String.join(", ", origins);
    }
}
