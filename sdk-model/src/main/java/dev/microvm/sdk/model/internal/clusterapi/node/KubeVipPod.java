package dev.microvm.sdk.model.internal.clusterapi.node;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * kube-vip as a kubeadm spec installs it: a file with its manifest, or a command that generates, copies or fetches one.
 *
 * @param text the file's content or the command, which is empty if it cannot be seen
 */
public record KubeVipPod(Field source, String text) {
    private static final String NAME = "kube-vip";

    /** Matches a script step that only tests or edits a file, and so creates none. */
    private static final Pattern EDIT = Pattern.compile(
            "(?:^|(?<=[;&|\\n]))\\s*+(?:(?:if|then|do|sudo)\\s++)*+(?:sed\\s++(?:-\\w++\\s++)*?-\\w*i|\\[|test\\s|chmod\\s|chown\\s|rm\\s|#)[^;&|\\n]*+");

    /** Returns kube-vip if this command or this file's content installs it. */
    static Optional<KubeVipPod> in(Field source, String text) {
        return text.contains(NAME) && EDIT.matcher(text).replaceAll("").contains(NAME)
                ? Optional.of(new KubeVipPod(source, text))
                : Optional.empty();
    }

    /** Returns kube-vip if this file installs it. A file from a Secret can be recognised only by its path. */
    static Optional<KubeVipPod> inFile(Field file) {
        String path = file.child("path").string();
        return in(file.child("content"), BootstrapFiles.textOf(file).orElse(""))
                .or(() -> Optional.of(new KubeVipPod(file.child("path"), ""))
                        .filter(unused -> path.contains(NAME)
                                && BootstrapFiles.textOf(file).isEmpty()));
    }

    public Optional<String> address() {
        return setting("address|vip", "(?:vip_)?address");
    }

    public Optional<String> device() {
        return setting("interface", "vip_interface");
    }

    public Optional<String> port() {
        return setting("port", "port");
    }

    public boolean announces(String host) {
        return address()
                .filter(address -> address.equalsIgnoreCase(host)
                        || (IpAddress.parse(host).isPresent()
                                && IpAddress.parse(host).equals(IpAddress.parse(address))))
                .isPresent();
    }

    /** Tells whether kube-vip's load balancer is enabled, which can forward from one port to another. */
    public boolean balances() {
        return text.contains("--enableLoadBalancer")
                || setting("enableLoadBalancer", "lb_enable").equals(Optional.of("true"));
    }

    /** Finds a setting as an argument of the manifest's generator, or as a variable of the Pod, unless a shell fills it in. */
    private Optional<String> setting(String flag, String variable) {
        String value = "[\"']?([\\w.:-]++)(?![${])";
        return Pattern.compile("(?m)--(?:" + flag + ")[= ]++" + value
                        + "|\\bname\"?: [\"']?" + variable + "[\"']?,?\\s++\"?value\"?: " + value
                        + "|[-{]\\s*+\"?value\"?: " + value + "[\"']?,?\\s++\"?name\"?: [\"']?" + variable + "\\b")
                .matcher(text)
                .results()
                .flatMap(found ->
                        IntStream.rangeClosed(1, 3).mapToObj(found::group).filter(Objects::nonNull))
                .findFirst();
    }
}
