package dev.microvm.sdk.model.internal.flintlock;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An image reference as containerd reads it: a URL's authority and path, with nothing implied.
 *
 * @param registry whatever precedes the first slash
 */
public record ImageReference(String registry, String path) {
    static final String ADVICE = "write it in full, as in docker.io/library/ubuntu:24.04";

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Pattern URL = Pattern.compile("(?:[\\w.~!$&'()*+,;=:%@-]*@)?"
            + "((?:\\[[^\\]/]*]|[^/?#@:\\[ \\\\^`{|}%]*)(?::[0-9]*)?)(/[^?#]*)?(?:[?#].*)?");
    private static final Pattern VERSION = Pattern.compile("[:@].");

    /** A repository's name and a tag, as the OCI distribution specification has them. */
    private static final Pattern NAME_PART = Pattern.compile("[a-z0-9]++(?:(?:\\.|__?+|-++)[a-z0-9]++)*+");

    private static final Pattern TAG = Pattern.compile("\\w[\\w.-]{0,127}");
    private static final Pattern DIGEST =
            Pattern.compile("sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}");

    /** Removes what the daemon removes from every image field: control characters and surrounding white space. */
    public static String clean(String image) {
        return CONTROL.matcher(image).replaceAll("").strip();
    }

    static Optional<ImageReference> parse(String image) {
        String text = clean(image);
        Matcher url = URL.matcher(text);
        if (text.contains("://")
                || BAD_ESCAPE.matcher(text).find()
                || !url.matches()
                || url.group(1).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ImageReference(url.group(1), Objects.requireNonNullElse(url.group(2), "")));
    }

    static String malformed(String image) {
        return (image.isEmpty()
                        ? "is required; "
                        : "\"" + image + "\" is not a registry, a name and a tag with no scheme; ")
                + ADVICE;
    }

    boolean hasVersion() {
        return VERSION.matcher(path).find();
    }

    /** Tells whether a registry could have this name and version. If there is a digest, containerd ignores the tag. */
    boolean couldBeServed() {
        String name = path.split("[:@]", 2)[0];
        List<String> parts =
                Stream.of(name.split("/", -1)).filter(part -> !part.isEmpty()).toList();
        int at = path.indexOf('@');
        return !parts.isEmpty()
                && parts.stream().allMatch(NAME_PART.asMatchPredicate())
                && (at < 0 ? TAG.matcher(path.substring(name.length() + 1)) : DIGEST.matcher(path.substring(at + 1)))
                        .matches();
    }

    /** Tells whether Docker too would take the first part for a registry. */
    boolean hasPlausibleRegistry() {
        return registry.contains(".") || registry.contains(":") || registry.equals("localhost");
    }
}
