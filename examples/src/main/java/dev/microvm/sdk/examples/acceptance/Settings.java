package dev.microvm.sdk.examples.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the suite runs, as its settings file says.
 *
 * @param blueprint a cluster without workers, at the first endpoint
 * @param timeout the deadline of each wait
 */
record Settings(
        Path kubeconfig,
        List<HostAccess> hosts,
        List<String> endpoints,
        ClusterBlueprint blueprint,
        Upgrade upgrade,
        Map<String, GuestCommand> commands,
        Duration timeout) {
    static final String IN_GUEST = "inGuest";
    static final String CUT_LINK = "cutLink";
    static final String RESTORE_LINK = "restoreLink";
    static final String STOP_HOST = "stopHost";
    static final String START_HOST = "startHost";

    private static final String KIND = "AcceptanceSettings";
    private static final Pattern RANGE = Pattern.compile("((?:\\d{1,3}\\.){3})(\\d{1,3}) *- *([\\d.]+)");

    /** Skips the scenario if the settings lack the command. */
    GuestCommand command(String name) {
        GuestCommand command = commands.get(name);
        if (command == null) {
            throw new Scenario.Skipped("The settings have no commands." + name);
        }
        return command;
    }

    static Settings read(Path file) {
        Manifests manifests = Manifests.read(file);
        if (manifests.resources().size() != 1
                || !manifests.resources().get(0).kind().equals(KIND)) {
            throw new InvalidException("Expected one " + KIND + " in " + file + ", but found " + manifests, List.of());
        }
        Path directory = file.toAbsolutePath().resolveSibling("");
        Section root = new Section(
                        manifests.documents().get(0),
                        "",
                        manifests.resources().get(0).toTree())
                .withKeys(
                        "apiVersion",
                        "kind",
                        "kubeconfig",
                        "hosts",
                        "endpoints",
                        "cni",
                        "blueprint",
                        "upgrade",
                        "commands",
                        "timeoutMinutes");
        List<HostAccess> hosts = root.get("hosts").items().stream()
                .map(host -> access(host, directory))
                .toList();
        List<String> endpoints = root.get("endpoints").items().stream()
                .flatMap(Settings::endpoints)
                .distinct()
                .toList();
        Section upgrade = root.get("upgrade").withKeys("kubernetesVersion", "rootImage");
        Addon cni =
                Addon.of("cni", Manifests.read(directory.resolve(root.get("cni").text())));
        return new Settings(
                directory.resolve(root.get("kubeconfig").text()),
                hosts,
                endpoints,
                blueprint(root.get("blueprint"), hosts, endpoints.get(0)).toBuilder()
                        .addAddon(cni)
                        .build(),
                Upgrade.of(version(upgrade), upgrade.get("rootImage").text()),
                root.get("commands").optional(all -> commands(all, directory)).orElse(Map.of()),
                Duration.ofMinutes(root.get("timeoutMinutes")
                        .optional(Section::positiveNumber)
                        .orElse(20L)));
    }

    private static HostAccess access(Section host, Path directory) {
        host.withKeys("endpoint", "plaintext", "token", "caFile", "certFile", "keyFile", "proxy");
        return HostAccess.builder()
                .endpoint(host.get("endpoint").text())
                .plaintext(host.get("plaintext").optional(Section::flag).orElse(false))
                .token(host.get("token").optional(Section::text))
                .caCertificate(host.get("caFile").optional(name -> content(name, directory)))
                .clientCertificate(host.get("certFile").optional(name -> content(name, directory)))
                .clientKey(host.get("keyFile").optional(name -> content(name, directory)))
                .proxy(host.get("proxy").optional(Section::text))
                .build();
    }

    private static String content(Section name, Path directory) {
        Path file = directory.resolve(name.text());
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw name.invalid("could not read " + file + " (" + e.getClass().getSimpleName() + ")");
        }
    }

    private static Stream<String> endpoints(Section item) {
        Matcher range = RANGE.matcher(item.text());
        if (!range.matches()) {
            return Stream.of(item.text());
        }
        String network = range.group(1);
        List<String> addresses = IntStream.rangeClosed(Integer.parseInt(range.group(2)), 255)
                .mapToObj(last -> network + last)
                .toList();
        if (!addresses.contains(range.group(3))) {
            throw item.invalid("a range counts up in its last number, as in 192.0.2.20-192.0.2.29");
        }
        return addresses.stream().limit(addresses.indexOf(range.group(3)) + 1);
    }

    /** Returns the version as a kubelet reports it. */
    private static String version(Section owner) {
        return owner.get("kubernetesVersion").text().replaceFirst("^v?", "v");
    }

    /** Reads the fields as those of a blueprint file, less the ones that the suite sets or that name other objects. */
    private static ClusterBlueprint blueprint(Section given, List<HostAccess> hosts, String endpoint) {
        Map<String, @Nullable Object> fields = new HashMap<>(given.withKeys(
                        "kubernetesVersion",
                        "machine",
                        "externalLoadBalancer",
                        "kubeVipImage",
                        "kubeVipInterface",
                        "sshKeys",
                        "podCidrs",
                        "serviceCidrs")
                .map());
        fields.putAll(Map.of(
                "apiVersion",
                "microvm.dev/v1",
                "kind",
                "ClusterBlueprint",
                "name",
                "test",
                "kubernetesVersion",
                version(given),
                "controlPlaneEndpoint",
                endpoint,
                "hosts",
                List.of(Map.of("endpoint", hosts.get(0).endpoint()))));
        ClusterBlueprint blueprint;
        try {
            blueprint = BlueprintFiles.read(Manifests.of(Unstructured.fromTree(fields)));
        } catch (InvalidException e) {
            Violation first = e.violations().get(0);
            String path = first.field().equals("controlPlaneEndpoint") ? "endpoints" : "blueprint." + first.field();
            throw new Section(given.document(), path, null).invalid(first.message());
        }
        return blueprint.withHosts(hosts.stream().map(Host::of).toList());
    }

    private static Map<String, GuestCommand> commands(Section all, Path directory) {
        Map<String, GuestCommand> commands = new HashMap<>();
        for (String name : all.withKeys(IN_GUEST, CUT_LINK, RESTORE_LINK, STOP_HOST, START_HOST)
                .map()
                .keySet()) {
            List<String> words =
                    all.get(name).items().stream().map(Section::text).toList();
            commands.put(name, new GuestCommand("commands." + name, words, directory));
        }
        return commands;
    }
}
