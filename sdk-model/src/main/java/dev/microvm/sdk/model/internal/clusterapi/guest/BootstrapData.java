package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The texts of a kubeadm spec as Cluster API writes them into a node's cloud-config, in its order. */
public record BootstrapData(List<Text> texts) {
    private static final String INDENT = " ".repeat(6);

    /** Matches text that Go's YAML writer puts in single quotes. */
    private static final Pattern NOT_PLAIN = Pattern.compile("^[\\[\\]{},#&*!|>'\"%@`]|: | #");

    /** How Cluster API puts a text into the YAML. */
    enum Form {
        /** The text is quoted as needed. */
        QUOTED,
        /** The text follows a key without any quoting. */
        PLAIN,
        /** The text is indented as a block scalar. */
        BLOCK
    }

    /**
     * One text.
     *
     * @param isTemplate whether Cluster API runs it as a Go template first
     */
    public record Text(Field field, String written, Form form, boolean isTemplate) {}

    public static BootstrapData of(NodeSetup node) {
        List<Text> texts = new ArrayList<>();
        for (Field file : node.at(KubeadmField.FILES).items()) {
            plain(file.child("path"), texts);
            plain(file.child("owner"), texts);
            contentOf(node, file)
                    .ifPresent(content -> texts.add(new Text(
                            sourceOf(file),
                            INDENT + content.replace("\n", "\n" + INDENT),
                            Form.BLOCK,
                            file.child("contentFormat").string().equals("Template"))));
        }
        Stream.of(node.at(KubeadmField.CLUSTER_CONFIGURATION))
                .filter(unused -> node.step() == Step.INIT)
                .forEach(configuration -> configuration(configuration, texts));
        configuration(node.at(node.step().settings()), texts);
        Stream.of(KubeadmField.BOOT_COMMANDS, KubeadmField.PRE_COMMANDS, KubeadmField.POST_COMMANDS)
                .flatMap(list -> node.at(list).items().stream())
                .forEach(command -> texts.add(new Text(command, GoText.quote(command.string()), Form.QUOTED, false)));
        Stream.of(KubeadmField.NTP_SERVERS, KubeadmField.USERS, KubeadmField.DISK_SETUP, KubeadmField.MOUNTS)
                .forEach(part -> plain(node.at(part), texts));
        return new BootstrapData(texts);
    }

    /** Returns a file's content, still encoded, unless it is in a Secret that is not known. */
    static Optional<String> contentOf(NodeSetup node, Field file) {
        Field secret = KubeadmField.FILE_SECRET.inItem(
                file, Layout.ofObject(node.kubeadm().object()));
        return secret.isPresent()
                ? node.secrets()
                        .apply(secret.child("name").string())
                        .flatMap(found ->
                                SecretData.read(found, secret.child("key").string()))
                : Optional.of(file.child("content").string());
    }

    static Field sourceOf(Field file) {
        return file.child(file.child("contentFrom").isPresent() ? "contentFrom" : "content");
    }

    private static void plain(Field part, List<Text> texts) {
        stringsIn(part).forEach(field -> texts.add(new Text(field, field.string(), Form.PLAIN, false)));
    }

    private static void configuration(Field part, List<Text> texts) {
        stringsIn(part).forEach(field -> {
            String text = field.string();
            boolean isQuoted = !text.contains("\n") && NOT_PLAIN.matcher(text).find();
            texts.add(new Text(field, isQuoted ? "'" + text.replace("'", "''") + "'" : text, Form.QUOTED, false));
        });
    }

    private static Stream<Field> stringsIn(Field part) {
        return part.value() instanceof String
                ? Stream.of(part)
                : Stream.concat(
                                part.items().stream(),
                                part.tree().keySet().stream().sorted().map(part::child))
                        .flatMap(BootstrapData::stringsIn);
    }
}
