package dev.microvm.sdk.model.blueprint;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Points a node's containerd at mirrors. Existing clusters contain these strings, so a change replaces machines. */
final class RegistryMirrors {
    static final String DIRECTORY = "/etc/containerd/certs.d";

    /**
     * The command that makes containerd read the directory, which it does by default only from 2.0. containerd would
     * not start if its own configuration also had mirrors, so the command leaves such an image alone.
     */
    static final String ENABLE = "containerd config dump >/run/containerd.toml"
            + " && ! grep -q 'registry[.]mirrors[.]' /run/containerd.toml"
            + " && sed 's#^\\( *config_path = \\)..$#\\1\"" + DIRECTORY
            + "\"#' /run/containerd.toml >/etc/containerd/config.toml"
            + " && systemctl restart containerd";

    private static final Pattern PATH = Pattern.compile(Pattern.quote(DIRECTORY) + "/([^/]+)/hosts\\.toml");
    private static final Pattern URL = Pattern.compile("\\[host\\.\"([^\"]+)\"]");

    private RegistryMirrors() {}

    static Stream<NodeFile> files(Map<String, String> mirrors) {
        return new TreeMap<>(mirrors).entrySet().stream().map(mirror -> file(mirror.getKey(), mirror.getValue()));
    }

    static String pathFor(String registry) {
        return DIRECTORY + "/" + registry + "/hosts.toml";
    }

    private static NodeFile file(String registry, String url) {
        // containerd adds /v2 to a URL, unless it is told that the path is complete.
        return NodeFile.of(
                pathFor(registry),
                "[host.\"" + url + "\"]\n  capabilities = [\"pull\", \"resolve\"]\n"
                        + (url.contains("/v2/") ? "  override_path = true\n" : ""));
    }

    /** Returns the registry and its mirror, if {@link #files} would write exactly this file for them. */
    static Optional<Map.Entry<String, String>> in(NodeFile file) {
        Matcher path = PATH.matcher(file.path());
        Matcher url = URL.matcher(file.content().orElse(""));
        return path.matches()
                        && url.lookingAt()
                        && file(path.group(1), url.group(1)).equals(file)
                ? Optional.of(Map.entry(path.group(1), url.group(1)))
                : Optional.empty();
    }
}
