package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules that kubeadm imposes on its configuration, apart from address ranges and arguments. */
final class KubeadmConfigRules {
    private static final Pattern LEADING_ZEROS = Pattern.compile("(?<![\\p{XDigit}])0+(?=\\p{XDigit})");
    private static final Pattern TOKEN = Pattern.compile("[a-z0-9]{6}\\.[a-z0-9]{16}");
    private static final Pattern TOKEN_GROUP = Pattern.compile("system:bootstrappers:[a-z0-9:-]{0,255}[a-z0-9]");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^\\[\\]]*]|[^:\\[\\]]*):[^:\\[\\]]*");
    private static final Pattern URL_SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:.*");

    /** Matches an image repository: a registry or first path component, followed by further components. */
    private static final Pattern REPOSITORY =
            Pattern.compile("([A-Za-z0-9]([\\w.-]*[A-Za-z0-9])?|\\[[\\p{XDigit}:]+])(:\\d+)?"
                    + "(/[a-z0-9]++((\\.|__?+|-++)[a-z0-9]++)*+)*+");

    private static final String CERTIFICATE_NAME =
            "give an address, or a DNS name in lower case that may begin with \"*.\", without a scheme or a port";
    private static final String ABSOLUTE = "use an absolute path";

    static final List<GuestRule> ALL = List.of(
            new GuestRule("node-name", "A Node's name is a DNS name.", KubeadmConfigRules::nodeName),
            new GuestRule(
                    "certificate-name",
                    "A name in a certificate is an address or a DNS name.",
                    KubeadmConfigRules::certificateNames),
            new GuestRule(
                    "api-endpoint",
                    "The API server's address, port and endpoint are well formed.",
                    KubeadmConfigRules::endpoints),
            new GuestRule(
                    "bootstrap-token",
                    "Tokens, their usages and their groups are well formed, and a node has one way to find its cluster.",
                    KubeadmConfigRules::tokens),
            new GuestRule(
                    "kubeadm-path",
                    "The paths of certificates and of etcd's data are absolute.",
                    KubeadmConfigRules::paths),
            new GuestRule(
                    "etcd-endpoint",
                    "An external etcd with certificates is reached by `https`.",
                    KubeadmConfigRules::etcdEndpoints),
            new GuestRule(
                    "image-repository",
                    "An image repository has no scheme, no tag and no closing slash.",
                    KubeadmConfigRules::repositories),
            new GuestRule(
                    "preflight-all",
                    "`all` stands alone among the preflight errors to ignore.",
                    KubeadmConfigRules::preflight));

    private KubeadmConfigRules() {}

    /** Removes leading zeros, which kubeadm still accepts in addresses although Go now rejects them. */
    static String withoutLeadingZeros(String address) {
        return LEADING_ZEROS.matcher(address).replaceAll("");
    }

    static boolean isAddress(String text) {
        return IpAddress.parse(withoutLeadingZeros(text)).isPresent();
    }

    private static void nodeName(NodeSetup node, GuestRule.Mistakes found) {
        found.require(
                node.at(node.step().nodeName()),
                name -> name.isBlank()
                        || Names.dnsSubdomain(name.strip().toLowerCase(Locale.ROOT))
                                .isEmpty(),
                "a Node's name has only letters, digits, '-' and '.'");
    }

    private static void certificateNames(NodeSetup node, GuestRule.Mistakes found) {
        // kubeadm puts the API server's names in lower case, but not etcd's.
        node.ofControlPlane(KubeadmField.CERT_SANS)
                .items()
                .forEach(name -> found.require(
                        name, text -> isCertificateName(text.toLowerCase(Locale.ROOT)), CERTIFICATE_NAME));
        Stream.of(KubeadmField.ETCD_SERVER_SANS, KubeadmField.ETCD_PEER_SANS)
                .flatMap(names -> node.ofControlPlane(names).items().stream())
                .forEach(name -> found.require(name, KubeadmConfigRules::isCertificateName, CERTIFICATE_NAME));
    }

    private static boolean isCertificateName(String text) {
        return isAddress(text)
                || Names.dnsSubdomain(text.replaceFirst("^\\*\\.", "")).isEmpty();
    }

    private static void endpoints(NodeSetup node, GuestRule.Mistakes found) {
        found.require(
                node.ofControlPlane(node.step().advertiseAddress()),
                KubeadmConfigRules::isAddress,
                "give an IP address, or leave this out");
        Field port = node.ofControlPlane(node.step().port());
        if (port.integerOr(0) < 0 || port.integerOr(0) > 65_535) {
            found.fails(port, "kubeadm refuses the port " + port.value() + "; use one from 1 to 65535");
        }
        found.require(
                node.ofControlPlane(KubeadmField.ENDPOINT),
                KubeadmConfigRules::isEndpoint,
                "write an address or a DNS name in lower case, with a port or without, and no scheme");
    }

    private static boolean isEndpoint(String text) {
        boolean hasPort = HOST_AND_PORT.matcher(text).matches();
        String host = hasPort ? text.substring(0, text.lastIndexOf(':')).replaceAll("[\\[\\]]", "") : text;
        String port = hasPort ? text.substring(text.lastIndexOf(':') + 1) : "";
        return (isAddress(host) || Names.dnsSubdomain(host).isEmpty())
                && (port.isEmpty() || (port.matches("\\+?0*[1-9]\\d{0,4}") && Integer.parseInt(port) <= 65_535));
    }

    private static void tokens(NodeSetup node, GuestRule.Mistakes found) {
        if (node.step() == Step.INIT) {
            node.at(KubeadmField.BOOTSTRAP_TOKENS).items().forEach(token -> newToken(token, found));
            return;
        }
        Field discovery = node.at(KubeadmField.DISCOVERY);
        for (Field token : List.of(discovery.at("bootstrapToken.token"), discovery.child("tlsBootstrapToken"))) {
            String text = token.string();
            if (!text.isEmpty()
                    && NodeSetup.isLiteral(text)
                    && !TOKEN.matcher(text).matches()) {
                found.fails(
                        token,
                        "a token has 6 lower-case letters or digits, a dot and 16 more; leave it out, and Cluster API makes one");
            }
        }
        found.require(
                discovery.at("bootstrapToken.apiServerEndpoint"),
                HOST_AND_PORT.asMatchPredicate(),
                "write host:port, with no scheme");
        Field file = discovery.at("file.kubeConfigPath");
        found.require(
                file,
                text -> isHttps(text) || !URL_SCHEME.matcher(text).matches(),
                "give a path, or a URL that begins with https://");
        if (file.isPresent() && !discovery.child("bootstrapToken").tree().isEmpty()) {
            found.fails(discovery, "kubeadm takes either bootstrapToken or file; remove one");
        }
    }

    private static void newToken(Field token, GuestRule.Mistakes found) {
        List<Field> usages = token.child("usages").items();
        usages.forEach(usage -> found.require(
                usage, Set.of("signing", "authentication")::contains, "the usages are signing and authentication"));
        // A token that names no group is given kubeadm's own.
        if (!usages.isEmpty()
                && usages.stream().noneMatch(usage -> usage.string().equals("authentication"))) {
            found.fails(
                    token.child("usages"),
                    "kubeadm puts each token in a group, which needs the usage authentication; add it");
        }
        token.child("groups")
                .items()
                .forEach(group -> found.require(
                        group,
                        TOKEN_GROUP.asMatchPredicate(),
                        "a group begins with system:bootstrappers: and is in lower case"));
        if (token.child("expires").isPresent()
                && (token.child("ttl").isPresent() || token.child("ttlSeconds").isPresent())) {
            found.fails(token.child("expires"), "kubeadm takes either a time to live or this; remove one");
        }
    }

    private static void paths(NodeSetup node, GuestRule.Mistakes found) {
        Field etcd = node.ofControlPlane(KubeadmField.EXTERNAL_ETCD);
        Stream.of(
                        node.ofControlPlane(KubeadmField.CERTIFICATES_DIRECTORY),
                        node.ofControlPlane(KubeadmField.ETCD_DIRECTORY),
                        etcd.child("caFile"),
                        etcd.child("certFile"),
                        etcd.child("keyFile"))
                .forEach(path -> found.require(path, text -> text.startsWith("/"), ABSOLUTE));
        if (node.step() == Step.JOIN) {
            found.require(
                    node.at(KubeadmField.CA_PATH),
                    text -> text.startsWith("/") && text.endsWith(".crt"),
                    ABSOLUTE + " that ends in .crt");
        }
    }

    private static boolean isHttps(String url) {
        return url.toLowerCase(Locale.ROOT).startsWith("https:");
    }

    private static void etcdEndpoints(NodeSetup node, GuestRule.Mistakes found) {
        Field etcd = node.ofControlPlane(KubeadmField.EXTERNAL_ETCD);
        if (!etcd.child("caFile").string().isEmpty()) {
            etcd.child("endpoints")
                    .items()
                    .forEach(url ->
                            found.require(url, KubeadmConfigRules::isHttps, "write a URL that begins with https://"));
        }
    }

    private static void repositories(NodeSetup node, GuestRule.Mistakes found) {
        Stream.of(KubeadmField.IMAGE_REPOSITORY, KubeadmField.DNS_REPOSITORY, KubeadmField.ETCD_REPOSITORY)
                .forEach(
                        field -> found.require(
                                node.ofControlPlane(field),
                                REPOSITORY.asMatchPredicate(),
                                "write a registry and a path in lower case, as in registry.example/k8s, with no scheme, tag or closing slash"));
    }

    private static void preflight(NodeSetup node, GuestRule.Mistakes found) {
        Field checks = node.kubeadm().ignoredPreflightChecks(node.step());
        Set<String> names = checks.items().stream()
                .map(name -> name.string().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (names.contains("all") && names.size() > 1) {
            found.fails(checks, "kubeadm refuses the names of single checks beside \"all\"; keep one or the other");
        }
    }
}
