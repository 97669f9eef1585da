package dev.microvm.sdk.model.internal.kubernetes.schema;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The functions that Kubernetes adds to CEL: for lists, patterns, formats, URLs, addresses and quantities. */
final class KubernetesFunctions {
    private static final java.util.regex.Pattern QUANTITY = java.util.regex.Pattern.compile(
            "([+-]?(?:\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40}))(?:([eE][+-]?\\d{1,3})|([KMGTPE])i|([numkMGTPE]))?");

    private record Quantity(BigDecimal value) {}

    private record Format(Function<String, List<String>> rule) {}

    private final CelBuilder cel;

    private KubernetesFunctions(CelBuilder cel) {
        this.cel = cel;
    }

    static void addTo(CelBuilder cel) {
        KubernetesFunctions functions = new KubernetesFunctions(cel);
        functions.lists();
        functions.strings();
        functions.urls();
        functions.addresses();
        functions.quantities();
    }

    private void lists() {
        method("isSorted", List.class, SimpleType.BOOL, list -> sorted(list).equals(list));
        method("min", List.class, SimpleType.DYN, list -> sorted(list).get(0));
        method("max", List.class, SimpleType.DYN, list -> sorted(list).get(list.size() - 1));
        method("sum", List.class, SimpleType.DYN, KubernetesFunctions::sum);
        method("indexOf", List.class, Object.class, SimpleType.INT, (list, item) -> (long) list.indexOf(item));
        method("lastIndexOf", List.class, Object.class, SimpleType.INT, (list, item) -> (long) list.lastIndexOf(item));
    }

    private void strings() {
        method(
                "find",
                String.class,
                String.class,
                SimpleType.STRING,
                (text, regex) -> findAll(text, regex).stream().findFirst().orElse(""));
        method("findAll", String.class, String.class, ListType.create(SimpleType.STRING), KubernetesFunctions::findAll);
        method(
                "format",
                String.class,
                List.class,
                SimpleType.STRING,
                (template, values) -> String.format(Locale.ROOT, template, values.toArray()));
        Map<String, Function<String, List<String>>> formats = Map.of(
                "dns1123Label", Names::dnsLabel,
                "dns1123Subdomain", Names::dnsSubdomain,
                "dns1035Label", Names::dns1035Label,
                "qualifiedName", Names::qualifiedName,
                "labelValue", Names::labelValue);
        formats.forEach(
                (name, rule) -> declare("format." + name, false, SimpleType.DYN, List.of(), none -> new Format(rule)));
        method(
                "validate",
                Format.class,
                String.class,
                OptionalType.create(SimpleType.DYN),
                (format, text) -> Optional.of(format.rule().apply(text)).filter(problems -> !problems.isEmpty()));
    }

    private void urls() {
        parser(
                "url",
                "isURL",
                text -> Optional.of(text).filter(Formats::isUri).map(valid -> URI.create(valid.replace(" ", "%20"))));
        method("getScheme", URI.class, SimpleType.STRING, url -> Objects.toString(url.getScheme(), ""));
        method("getHost", URI.class, SimpleType.STRING, KubernetesFunctions::host);
        method(
                "getHostname",
                URI.class,
                SimpleType.STRING,
                url -> host(url).replaceFirst(":\\d*$", "").replaceAll("[\\[\\]]", ""));
        method(
                "getPort",
                URI.class,
                SimpleType.STRING,
                url -> url.getPort() < 0 ? "" : Integer.toString(url.getPort()));
        method("getEscapedPath", URI.class, SimpleType.STRING, url -> Objects.toString(url.getRawPath(), ""));
    }

    private void addresses() {
        parser("ip", "isIP", IpAddress::parse);
        parser("cidr", "isCIDR", Cidr::parse);
        method("family", IpAddress.class, SimpleType.INT, ip -> ip.isV6() ? 6L : 4L);
        method("isLoopback", IpAddress.class, SimpleType.BOOL, IpAddress::isLoopback);
        method("isUnspecified", IpAddress.class, SimpleType.BOOL, IpAddress::isUnspecified);
        method("ip", Cidr.class, SimpleType.DYN, Cidr::address);
        method("prefixLength", Cidr.class, SimpleType.INT, cidr -> (long) cidr.prefixLength());
        method(
                "containsIP",
                Cidr.class,
                Object.class,
                SimpleType.BOOL,
                (cidr, ip) -> cidr.contains(
                        ip instanceof String text ? IpAddress.parse(text).orElseThrow() : (IpAddress) ip));
        method("containsCIDR", Cidr.class, Object.class, SimpleType.BOOL, (cidr, given) -> {
            Cidr other = given instanceof String text ? Cidr.parse(text).orElseThrow() : (Cidr) given;
            return cidr.prefixLength() <= other.prefixLength() && cidr.contains(other.address());
        });
    }

    private void quantities() {
        parser("quantity", "isQuantity", KubernetesFunctions::quantity);
        method("sign", Quantity.class, SimpleType.INT, quantity ->
                (long) quantity.value().signum());
        method(
                "isInteger",
                Quantity.class,
                SimpleType.BOOL,
                quantity -> quantity.value().scale() <= 0);
        method(
                "asInteger",
                Quantity.class,
                SimpleType.INT,
                quantity -> quantity.value().longValueExact());
        method(
                "asApproximateFloat",
                Quantity.class,
                SimpleType.DOUBLE,
                quantity -> quantity.value().doubleValue());
        method("compareTo", Quantity.class, Quantity.class, SimpleType.INT, (a, b) ->
                (long) a.value().compareTo(b.value()));
        method(
                "isLessThan",
                Quantity.class,
                Quantity.class,
                SimpleType.BOOL,
                (a, b) -> a.value().compareTo(b.value()) < 0);
        method(
                "isGreaterThan",
                Quantity.class,
                Quantity.class,
                SimpleType.BOOL,
                (a, b) -> a.value().compareTo(b.value()) > 0);
    }

    private static List<?> sorted(List<?> list) {
        return list.stream().sorted().toList();
    }

    private static Object sum(List<?> list) {
        if (list.stream().allMatch(Long.class::isInstance)) {
            return list.stream().map(Long.class::cast).reduce(0L, Math::addExact);
        }
        return list.get(0) instanceof Duration
                ? list.stream().map(Duration.class::cast).reduce(Duration.ZERO, Duration::plus)
                : list.stream().map(Double.class::cast).reduce(0.0, Double::sum);
    }

    private static List<String> findAll(String text, String regex) {
        List<String> found = new ArrayList<>();
        for (Matcher match = Pattern.compile(regex).matcher(text); match.find(); ) {
            found.add(match.group());
        }
        return found;
    }

    private static String host(URI url) {
        return Objects.toString(url.getAuthority(), "").replaceFirst(".*@", "");
    }

    private static Optional<Quantity> quantity(String text) {
        java.util.regex.Matcher parts = QUANTITY.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        BigDecimal value = new BigDecimal(parts.group(1) + Objects.toString(parts.group(2), ""));
        if (parts.group(3) != null) {
            value = value.multiply(BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(parts.group(3)) + 1));
        } else if (parts.group(4) != null) {
            value = value.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(parts.group(4)) - 3));
        }
        return Optional.of(new Quantity(value.stripTrailingZeros()));
    }

    /** Declares a function that reads a value from text, and one that tells whether it can. */
    private void parser(String name, String test, Function<String, Optional<?>> parse) {
        declare(
                test,
                false,
                SimpleType.BOOL,
                List.of(String.class),
                arguments -> parse.apply((String) arguments[0]).isPresent());
        declare(
                name,
                false,
                SimpleType.DYN,
                List.of(String.class),
                arguments -> parse.apply((String) arguments[0])
                        .orElseThrow(() -> new IllegalArgumentException("not a valid " + name)));
    }

    private <T> void method(String name, Class<T> receiver, CelType result, Function<T, Object> body) {
        declare(name, true, result, List.of(receiver), arguments -> body.apply(receiver.cast(arguments[0])));
    }

    private <T, U> void method(
            String name, Class<T> receiver, Class<U> argument, CelType result, BiFunction<T, U, Object> body) {
        declare(
                name,
                true,
                result,
                List.of(receiver, argument),
                arguments -> body.apply(receiver.cast(arguments[0]), argument.cast(arguments[1])));
    }

    @SuppressWarnings("Immutable") // Every body here is a pure function.
    private void declare(
            String name, boolean member, CelType result, List<Class<?>> parameters, Function<Object[], Object> body) {
        String id = "kubernetes_" + name + (member ? "_member" : "");
        List<CelType> types = parameters.stream()
                .map(type -> type == String.class
                        ? SimpleType.STRING
                        : type == List.class ? ListType.create(SimpleType.DYN) : SimpleType.DYN)
                .toList();
        cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                name,
                member
                        ? CelOverloadDecl.newMemberOverload(id, result, types)
                        : CelOverloadDecl.newGlobalOverload(id, result, types)));
        cel.addFunctionBindings(CelFunctionBinding.from(id, parameters, body::apply));
    }
}
