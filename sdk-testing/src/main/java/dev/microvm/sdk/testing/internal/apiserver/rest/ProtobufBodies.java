package dev.microvm.sdk.testing.internal.apiserver.rest;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the protobuf in which kubectl and client-go send built-in kinds, by the descriptors of the official client. */
final class ProtobufBodies {
    private static final byte[] MAGIC = {'k', '8', 's', 0};

    /** Go embeds these fields, so in JSON their own fields stand in their place. */
    private static final Set<String> EMBEDDED = Set.of(
            "ephemeralContainerCommon",
            "handler",
            "ingressRuleValue",
            "localObjectReference",
            "persistentVolumeSource",
            "volumeSource");

    private ProtobufBodies() {}

    static Tree read(byte[] body) {
        if (body.length < MAGIC.length || !Arrays.equals(body, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw malformed();
        }
        try {
            DynamicMessage envelope = DynamicMessage.parseFrom(
                    descriptor("Runtime", "Unknown"), ByteString.copyFrom(body).substring(MAGIC.length));
            Tree type = fields((Message) get(envelope, "typeMeta"));
            Message object = DynamicMessage.parseFrom(
                    descriptor(fileOf(type), type.string("kind")), (ByteString) get(envelope, "raw"));
            return type.toBuilder().putAll(fields(object)).build();
        } catch (InvalidProtocolBufferException | MalformedJsonException | DateTimeException | ArithmeticException e) {
            throw malformed();
        }
    }

    /** Returns the name of the client's class for a group and version: {@code V1Rbac} for {@code rbac.authorization.k8s.io/v1}. */
    private static String fileOf(Tree type) {
        if (type.string("kind").equals("DeleteOptions")) {
            return "Meta";
        }
        if (type.string("kind").equals("CustomResourceDefinition")) {
            throw Failure.notImplemented("protobuf for a CustomResourceDefinition; send JSON or YAML");
        }
        Matcher name = Pattern.compile("(?:([a-z])([a-z]*)[a-z0-9.]*/)?v(\\d)").matcher(type.string("apiVersion"));
        if (!name.matches()) {
            throw malformed();
        }
        return "V" + name.group(3)
                + (name.group(1) == null ? "" : name.group(1).toUpperCase(Locale.ROOT) + name.group(2));
    }

    private static Descriptor descriptor(String file, String message) {
        Descriptor found;
        try {
            FileDescriptor types = (FileDescriptor) Class.forName("io.kubernetes.client.proto." + file)
                    .getMethod("getDescriptor")
                    .invoke(null);
            found = types.findMessageTypeByName(message);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw Failure.notImplemented("protobuf for " + GoText.quote(message)
                    + " with these versions of client-java-proto and protobuf-java: " + e);
        }
        if (found == null) {
            throw Failure.notImplemented("protobuf for " + GoText.quote(message) + "; send JSON or YAML");
        }
        return found;
    }

    private static Tree fields(Message message) {
        Tree.Builder object = Tree.builder();
        message.getAllFields().forEach((field, value) -> {
            String name = field.getName().equals("Webhooks") ? "webhooks" : field.getName();
            if (field.isMapField()) {
                Tree.Builder entries = Tree.builder();
                for (Object entry : (List<?>) value) {
                    entries.put((String) get((Message) entry, "key"), value(get((Message) entry, "value")));
                }
                object.put(name, entries.build());
            } else if (value instanceof Message part
                    && (EMBEDDED.contains(name)
                            || part.getDescriptorForType().getName().equals("Rule"))) {
                object.putAll(fields(part));
            } else {
                object.put(name, value(value));
            }
        });
        return object.build();
    }

    private static @Nullable Object value(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(ProtobufBodies::value).toList();
        }
        if (value instanceof ByteString bytes) {
            return Base64.getEncoder().encodeToString(bytes.toByteArray());
        }
        if (!(value instanceof Message message)) {
            return value;
        }
        return switch (message.getDescriptorForType().getName()) {
            case "Time" -> time(message).map(Timestamps::format).orElse(null);
            case "MicroTime" -> time(message).map(Timestamps::formatMicros).orElse(null);
            case "Quantity" -> get(message, "string");
            case "IntOrString" -> get(message, get(message, "type").equals(0L) ? "intVal" : "strVal");
            case "FieldsV1" -> Json.read(((ByteString) get(message, "Raw")).toByteArray());
            case "ExtraValue" -> get(message, "items");
            default -> fields(message);
        };
    }

    private static Optional<Instant> time(Message time) {
        return time.getAllFields().isEmpty()
                ? Optional.empty()
                : Optional.of(Instant.ofEpochSecond((Long) get(time, "seconds"), (Integer) get(time, "nanos")));
    }

    private static Object get(Message message, String field) {
        return message.getField(message.getDescriptorForType().findFieldByName(field));
    }

    private static Failure malformed() {
        return Failure.badRequest("the body is not a protobuf message of Kubernetes");
    }
}
