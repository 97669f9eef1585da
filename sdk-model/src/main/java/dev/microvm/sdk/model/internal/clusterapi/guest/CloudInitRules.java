package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.io.StringReader;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;

/** The rules that cloud-init imposes on the bootstrap data and the files in it. */
final class CloudInitRules {
    /** Matches text that is certainly a plain YAML scalar, and so need not be parsed. */
    private static final Pattern SIMPLE_VALUE = Pattern.compile("[\\w/][\\w/.+=@ -]*+");

    private static final Pattern SIMPLE_BLOCK = Pattern.compile(" {6}[!-~][ -~\\t\\n]*+");

    private static final Pattern NOT_BASE64 = Pattern.compile("[^A-Za-z0-9+/=\\s]");
    private static final Pattern NOT_A_DIGIT = Pattern.compile("[^A-Za-z0-9+/]++");
    private static final Pattern MODE = Pattern.compile("(0o)?0*+[0-7]{0,4}");

    static final List<GuestRule> ALL = Stream.of(
                    List.of(new GuestRule(
                            "bootstrap-format",
                            "The bootstrap data is for cloud-init, or the kernel is told where Ignition finds it.",
                            CloudInitRules::format)),
                    JinjaRules.ALL,
                    List.of(
                            new GuestRule(
                                    "cloud-config-yaml",
                                    "No text breaks the YAML that Cluster API writes around it.",
                                    CloudInitRules::yaml),
                            fileRule(
                                    "file-encoding",
                                    "A file's content is in the encoding that it names.",
                                    CloudInitRules::encoding),
                            fileRule(
                                    "file-attributes",
                                    "A file has an absolute path, a mode in octal and an owner who exists by then.",
                                    CloudInitRules::attributes)))
            .flatMap(List::stream)
            .toList();

    private interface FileCheck {
        void check(NodeSetup node, Field file, GuestRule.Mistakes found);
    }

    private CloudInitRules() {}

    private static GuestRule fileRule(String id, String summary, FileCheck body) {
        return new GuestRule(id, summary, (node, found) -> {
            if (!node.kubeadm().isIgnition()) {
                node.at(KubeadmField.FILES).items().forEach(file -> body.check(node, file, found));
            }
        });
    }

    private static void format(NodeSetup node, GuestRule.Mistakes found) {
        if (node.kubeadm().isIgnition()
                && node.machine()
                        .filter(machine -> !machine.hasIgnitionSource())
                        .isPresent()) {
            found.likelyFails(
                    node.at(KubeadmField.FORMAT),
                    "flintlock hands over bootstrap data only as cloud-init reads it, and Ignition does not look there;"
                            + " use cloud-config, or give the kernel an ignition.config.url");
        }
    }

    private static void yaml(NodeSetup node, GuestRule.Mistakes found) {
        for (BootstrapData.Text text : BootstrapData.of(node).texts()) {
            String written = text.written();
            boolean isBlock = text.form() == BootstrapData.Form.BLOCK;
            if (text.form() != BootstrapData.Form.QUOTED
                    && !node.kubeadm().isIgnition()
                    && !Jinja.isIn(written)
                    && !(isBlock ? SIMPLE_BLOCK : SIMPLE_VALUE).matcher(written).matches()
                    && !isYaml(isBlock ? "-   content: |\n" + written : "-   key: " + written, text.field())) {
                found.fails(
                        text.field(),
                        isBlock
                                ? "Cluster API indents this into YAML, which breaks on a control character or on a first line that is indented further than a later one;"
                                        + " cloud-init then drops all of the bootstrap data, so give it in Base64"
                                : "Cluster API writes this into YAML without quotes, where it cannot be read, so cloud-init drops all of the bootstrap data;"
                                        + " write it without \": \", or with quotes of its own inside the value");
            }
        }
    }

    /** Tells whether the entry parses as YAML. A list item may contain a colon, and is then read as a map. */
    private static boolean isYaml(String entry, Field field) {
        String text = field.path().toString().endsWith("]") ? entry.replaceFirst("key: ", "") : entry;
        try {
            new Yaml().compose(new StringReader(text + "\n"));
            return true;
        } catch (YAMLException e) {
            return false;
        }
    }

    private static void encoding(NodeSetup node, Field file, GuestRule.Mistakes found) {
        String encoding = file.child("encoding").string();
        Field field = BootstrapData.sourceOf(file);
        String stops = ", so cloud-init writes no further file, and kubeadm's configuration is one of them; ";
        BootstrapData.contentOf(node, file)
                .filter(content -> !encoding.isEmpty() && !Jinja.isIn(content))
                .ifPresent(content -> {
                    String path = GuestRule.Mistakes.quote(file.child("path").string());
                    if (encoding.equals("gzip")) {
                        found.fails(
                                field, "YAML cannot carry the compressed bytes of " + path + stops + "use gzip+base64");
                    } else if (!isBase64(content)) {
                        found.fails(
                                field,
                                "the content of " + path + " is not Base64" + stops + "encode it, or remove encoding");
                    } else if (encoding.startsWith("gzip")
                            && !content.isBlank()
                            && !NOT_A_DIGIT.matcher(content).replaceAll("").startsWith("H4s")) {
                        found.fails(field, "the content of " + path + " is not compressed" + stops + "use base64");
                    } else if (NOT_BASE64.matcher(content).find()) {
                        found.harms(
                                field,
                                "cloud-init skips the characters of " + path
                                        + " that are not Base64, and decodes the rest; encode it, or remove encoding");
                    }
                });
    }

    /**
     * Tells whether Python can decode the text. It skips ASCII characters outside the Base64 alphabet, and stops at the
     * padding that completes a group of four.
     */
    private static boolean isBase64(String content) {
        int digits = 0;
        int padding = 0;
        for (int i = 0; i < content.length(); i++) {
            char c = content.charAt(i);
            if (c == '=' && digits % 4 >= 2 && digits % 4 + ++padding >= 4) {
                digits = 0;
                break;
            } else if (Character.isLetterOrDigit(c) || c == '+' || c == '/') {
                digits++;
                padding = 0;
            }
        }
        return digits % 4 == 0 && content.chars().allMatch(c -> c < 128);
    }

    private static void attributes(NodeSetup node, Field file, GuestRule.Mistakes found) {
        String path = file.child("path").string();
        if (NodeSetup.isLiteral(path) && (!path.startsWith("/") || path.endsWith("/"))) {
            found.harms(
                    file.child("path"),
                    "cloud-init takes " + GuestRule.Mistakes.quote(path)
                            + " for a file's path from the root, and expands no '~'; write it in full");
        }
        String mode = file.child("permissions").string();
        if (NodeSetup.isLiteral(mode) && !MODE.matcher(mode).matches()) {
            found.harms(
                    file.child("permissions"),
                    "cloud-init cannot read the mode " + GuestRule.Mistakes.quote(mode)
                            + ", and makes the file readable for all; write it in octal, as in \"0600\"");
        }
        String owner = file.child("owner").string().split(":", -1)[0];
        if (!owner.equals("root")
                && node.at(KubeadmField.USERS).items().stream()
                        .anyMatch(user -> user.child("name").string().equals(owner))) {
            found.harms(
                    file.child("owner"),
                    "cloud-init writes files before it makes the user " + GuestRule.Mistakes.quote(owner)
                            + ", and stops here unless the image has that user; set the owner in a command");
        }
    }
}
