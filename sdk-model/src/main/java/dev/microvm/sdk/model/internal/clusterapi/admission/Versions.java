package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads versions as the webhooks do: v1beta1's by a loose pattern, and v1beta2's as semantic versions. */
final class Versions {
    private static final String NUMBER = "(0|[1-9]\\d*+)";
    private static final String CORE = "v" + NUMBER + "\\." + NUMBER + "\\." + NUMBER;
    private static final String PRE_RELEASE_PART = "(?!0\\d++(?:[.+]|$))[-0-9A-Za-z]++";
    private static final Pattern LOOSE = Pattern.compile(CORE + "[-+.\\w]*+");
    private static final Pattern SEMANTIC = Pattern.compile(CORE + "(?:-" + PRE_RELEASE_PART + "(?:\\."
            + PRE_RELEASE_PART + ")*+)?(?:\\+[-0-9A-Za-z]++(?:\\.[-0-9A-Za-z]++)*+)?");

    private Versions() {}

    /** Parses a Kubernetes version, which must start with {@code v}. */
    static Optional<KubernetesVersion> parse(Layout layout, String text) {
        Matcher parts = (layout == Layout.V1BETA1 ? LOOSE : SEMANTIC).matcher(text);
        return parts.matches()
                ? Optional.of(
                        new KubernetesVersion(number(parts.group(1)), number(parts.group(2)), number(parts.group(3))))
                : Optional.empty();
    }

    /** Reads an image's tag. It needs no {@code v}, and in v1beta2 it may be short or have leading zeros. */
    static Optional<KubernetesVersion> parseTag(Layout layout, String tag) {
        String text = KubernetesVersion.withPrefix(tag);
        if (layout == Layout.V1BETA1) {
            return parse(layout, text);
        }
        // An image tag cannot contain the '+' before build metadata, so '_' replaces it.
        String full =
                text.replace('_', '+') + (text.matches("v\\d+") ? ".0.0" : text.matches("v\\d+\\.\\d+") ? ".0" : "");
        return parse(layout, full.replaceFirst("^v(?>0*(\\d+))\\.(?>0*(\\d+))\\.0*(\\d)", "v$1.$2.$3"));
    }

    private static int number(String digits) {
        return digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(digits);
    }
}
