package dev.microvm.sdk.model.internal.kubernetes.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The defaults and rules of a Secret. No error quotes its data. */
final class SecretRules {
    private static final FieldPath DATA = FieldPath.of("data");
    private static final String ACCOUNT = "kubernetes.io/service-account.name";

    private SecretRules() {}

    static Tree withDefaults(Tree secret) {
        Tree.Builder data = secret.tree("data").toBuilder();
        SecretData.encode(secret.stringMap("stringData")).forEach(data::put);
        String type = secret.string("type");
        return secret.without("stringData").with("data", data.build()).with("type", type.isEmpty() ? "Opaque" : type);
    }

    static List<FieldError> check(Tree secret, @Nullable Tree old) {
        List<FieldError> errors = new ArrayList<>();
        if (old != null) {
            errors.addAll(CoreRules.metadataUpdate(secret, old));
            if (!secret.string("type").equals(old.string("type"))) {
                errors.add(FieldError.immutable(FieldPath.of("type"), secret.string("type")));
            }
            errors.addAll(CoreRules.frozen(secret, old, "data"));
        }
        errors.addAll(CoreRules.metadata(secret, true, Names::dnsSubdomain));
        CoreRules.checkBinary(secret, "data", 0, DATA, errors);
        errors.addAll(checkType(secret, secret.tree("data")));
        return errors;
    }

    static List<String> warnings(Tree secret) {
        if (!secret.string("type").equals("kubernetes.io/tls")) {
            return List.of();
        }
        return Stream.of("tls.crt", "tls.key")
                .filter(key -> !new String(Base64.getDecoder().decode(secret.string("data", key)), UTF_8)
                        .contains("-----BEGIN "))
                .map(key -> "tls: failed to find any PEM data in " + (key.equals("tls.crt") ? "certificate" : "key")
                        + " input")
                .limit(1)
                .toList();
    }

    private static List<FieldError> checkType(Tree secret, Tree data) {
        return switch (secret.string("type")) {
            case "kubernetes.io/tls" -> missing(data, "tls.crt", "tls.key");
            case "kubernetes.io/basic-auth" ->
                data.containsKey("username") || data.containsKey("password")
                        ? List.of()
                        : missing(data, "username", "password");
            case "kubernetes.io/ssh-auth" ->
                data.string("ssh-privatekey").isEmpty() ? missing(Tree.EMPTY, "ssh-privatekey") : List.of();
            case "kubernetes.io/dockercfg" -> jsonObject(data, ".dockercfg");
            case "kubernetes.io/dockerconfigjson" -> jsonObject(data, ".dockerconfigjson");
            case "kubernetes.io/service-account-token" ->
                secret.string("metadata", "annotations", ACCOUNT).isEmpty()
                        ? List.of(FieldError.required(
                                FieldPath.of("metadata", "annotations").key(ACCOUNT), ""))
                        : List.of();
            default -> List.of();
        };
    }

    private static List<FieldError> missing(Tree data, String... keys) {
        return Stream.of(keys)
                .filter(key -> !data.containsKey(key))
                .map(key -> FieldError.required(DATA.key(key), ""))
                .toList();
    }

    private static List<FieldError> jsonObject(Tree data, String key) {
        if (!data.containsKey(key)) {
            return missing(data, key);
        }
        try {
            Json.readTree(Base64.getDecoder().decode(data.string(key)));
            return List.of();
        } catch (MalformedJsonException e) {
            return List.of(
                    FieldError.invalid(DATA.key(key), "<secret contents redacted>", String.valueOf(e.getMessage())));
        }
    }
}
