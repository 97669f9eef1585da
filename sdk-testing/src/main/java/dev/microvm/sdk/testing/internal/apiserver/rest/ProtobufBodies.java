package dev.microvm.sdk.testing.internal.apiserver.rest;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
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
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the protobuf in which kubectl and client-go send the simple built-in kinds. */
final class ProtobufBodies {
    private static final byte[] MAGIC = {'k', '8', 's', 0};

    /** Turns the occurrences of one field, of which there is at least one, into a tree value. */
    private interface Type {
        @Nullable
        Object read(UnknownFieldSet.Field field);
    }

    private static final Type TEXT = field -> bytes(field).toStringUtf8();
    private static final Type BYTES =
            field -> Base64.getEncoder().encodeToString(bytes(field).toByteArray());
    private static final Type NUMBER = field -> field.getVarintList().stream().reduce(0L, (earlier, later) -> later);
    private static final Type FLAG = field -> !Objects.equals(NUMBER.read(field), 0L);
    private static final Type TIME = time(Timestamps::format);
    private static final Type PRECISE_TIME = time(Timestamps::formatMicros);
    private static final Type JSON =
            field -> Json.read(bytes(parse(bytes(field)).getField(1)).toByteArray());

    private static final Type METADATA = message(
            1,
            "name",
            TEXT,
            2,
            "generateName",
            TEXT,
            3,
            "namespace",
            TEXT,
            5,
            "uid",
            TEXT,
            6,
            "resourceVersion",
            TEXT,
            7,
            "generation",
            NUMBER,
            8,
            "creationTimestamp",
            TIME,
            9,
            "deletionTimestamp",
            TIME,
            10,
            "deletionGracePeriodSeconds",
            NUMBER,
            11,
            "labels",
            map(TEXT),
            12,
            "annotations",
            map(TEXT),
            13,
            "ownerReferences",
            list(message(
                    1,
                    "kind",
                    TEXT,
                    3,
                    "name",
                    TEXT,
                    4,
                    "uid",
                    TEXT,
                    5,
                    "apiVersion",
                    TEXT,
                    6,
                    "controller",
                    FLAG,
                    7,
                    "blockOwnerDeletion",
                    FLAG)),
            14,
            "finalizers",
            list(TEXT),
            17,
            "managedFields",
            list(message(
                    1,
                    "manager",
                    TEXT,
                    2,
                    "operation",
                    TEXT,
                    3,
                    "apiVersion",
                    TEXT,
                    4,
                    "time",
                    TIME,
                    6,
                    "fieldsType",
                    TEXT,
                    7,
                    "fieldsV1",
                    JSON,
                    8,
                    "subresource",
                    TEXT)));

    private static final Type REFERENCE = message(
            1,
            "kind",
            TEXT,
            2,
            "namespace",
            TEXT,
            3,
            "name",
            TEXT,
            4,
            "uid",
            TEXT,
            5,
            "apiVersion",
            TEXT,
            6,
            "resourceVersion",
            TEXT,
            7,
            "fieldPath",
            TEXT);

    private static final Map<String, Type> KINDS = Map.of(
            "Namespace",
                    message(
                            1,
                            "metadata",
                            METADATA,
                            2,
                            "spec",
                            message(1, "finalizers", list(TEXT)),
                            3,
                            "status",
                            message(1, "phase", TEXT)),
            "Secret",
                    message(
                            1,
                            "metadata",
                            METADATA,
                            2,
                            "data",
                            map(BYTES),
                            3,
                            "type",
                            TEXT,
                            4,
                            "stringData",
                            map(TEXT),
                            5,
                            "immutable",
                            FLAG),
            "ConfigMap",
                    message(
                            1,
                            "metadata",
                            METADATA,
                            2,
                            "data",
                            map(TEXT),
                            3,
                            "binaryData",
                            map(BYTES),
                            4,
                            "immutable",
                            FLAG),
            "ServiceAccount",
                    message(
                            1,
                            "metadata",
                            METADATA,
                            2,
                            "secrets",
                            list(REFERENCE),
                            3,
                            "imagePullSecrets",
                            list(message(1, "name", TEXT)),
                            4,
                            "automountServiceAccountToken",
                            FLAG),
            "Lease",
                    message(
                            1,
                            "metadata",
                            METADATA,
                            2,
                            "spec",
                            message(
                                    1,
                                    "holderIdentity",
                                    TEXT,
                                    2,
                                    "leaseDurationSeconds",
                                    NUMBER,
                                    3,
                                    "acquireTime",
                                    PRECISE_TIME,
                                    4,
                                    "renewTime",
                                    PRECISE_TIME,
                                    5,
                                    "leaseTransitions",
                                    NUMBER)),
            "Event",
                    message(
                            1,
                            "metadata",
                            METADATA,
                            2,
                            "involvedObject",
                            REFERENCE,
                            3,
                            "reason",
                            TEXT,
                            4,
                            "message",
                            TEXT,
                            5,
                            "source",
                            message(1, "component", TEXT, 2, "host", TEXT),
                            6,
                            "firstTimestamp",
                            TIME,
                            7,
                            "lastTimestamp",
                            TIME,
                            8,
                            "count",
                            NUMBER,
                            9,
                            "type",
                            TEXT,
                            10,
                            "eventTime",
                            PRECISE_TIME,
                            11,
                            "series",
                            message(1, "count", NUMBER, 2, "lastObservedTime", PRECISE_TIME),
                            12,
                            "action",
                            TEXT,
                            13,
                            "related",
                            REFERENCE,
                            14,
                            "reportingComponent",
                            TEXT,
                            15,
                            "reportingInstance",
                            TEXT),
            "Scale", message(1, "metadata", METADATA, 2, "spec", message(1, "replicas", NUMBER)),
            "DeleteOptions",
                    message(
                            2,
                            "preconditions",
                            message(1, "uid", TEXT, 2, "resourceVersion", TEXT),
                            3,
                            "orphanDependents",
                            FLAG,
                            4,
                            "propagationPolicy",
                            TEXT,
                            5,
                            "dryRun",
                            list(TEXT)));

    private ProtobufBodies() {}

    static Tree read(byte[] body) {
        if (body.length < MAGIC.length || !Arrays.equals(body, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw malformed();
        }
        UnknownFieldSet envelope = parse(ByteString.copyFrom(body).substring(MAGIC.length));
        Tree type = (Tree)
                requireNonNull(message(1, "apiVersion", TEXT, 2, "kind", TEXT).read(envelope.getField(1)));
        Type kind = KINDS.get(type.string("kind"));
        if (kind == null) {
            throw Failure.notImplemented("protobuf for " + GoText.quote(type.string("kind")) + "; send JSON or YAML");
        }
        try {
            return type.toBuilder()
                    .putAll((Tree) requireNonNull(kind.read(envelope.getField(2))))
                    .build();
        } catch (MalformedJsonException | DateTimeException | ArithmeticException e) {
            throw malformed();
        }
    }

    /** Describes a message by the number, name and type of each field in turn. */
    private static Type message(Object... fields) {
        return field -> {
            UnknownFieldSet message = parse(bytes(field));
            Tree.Builder object = Tree.builder();
            for (int i = 0; i < fields.length; i += 3) {
                if (message.hasField((Integer) fields[i])) {
                    object.put(
                            (String) fields[i + 1], ((Type) fields[i + 2]).read(message.getField((Integer) fields[i])));
                }
            }
            return object.build();
        };
    }

    private static Type list(Type item) {
        return field -> field.getLengthDelimitedList().stream()
                .map(bytes -> item.read(UnknownFieldSet.Field.newBuilder()
                        .addLengthDelimited(bytes)
                        .build()))
                .toList();
    }

    private static Type map(Type value) {
        return field -> {
            Tree.Builder entries = Tree.builder();
            for (ByteString bytes : field.getLengthDelimitedList()) {
                UnknownFieldSet entry = parse(bytes);
                entries.put(bytes(entry.getField(1)).toStringUtf8(), value.read(entry.getField(2)));
            }
            return entries.build();
        };
    }

    private static Type time(Function<Instant, String> format) {
        return field -> {
            Tree time = (Tree) requireNonNull(
                    message(1, "seconds", NUMBER, 2, "nanos", NUMBER).read(field));
            return time.isEmpty()
                    ? null
                    : format.apply(Instant.ofEpochSecond(
                            time.integer("seconds").orElse(0),
                            time.integer("nanos").orElse(0)));
        };
    }

    private static ByteString bytes(UnknownFieldSet.Field field) {
        return field.getLengthDelimitedList().stream().reduce(ByteString.EMPTY, (earlier, later) -> later);
    }

    private static UnknownFieldSet parse(ByteString bytes) {
        try {
            return UnknownFieldSet.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw malformed();
        }
    }

    private static Failure malformed() {
        return Failure.badRequest("the body is not a protobuf message of Kubernetes");
    }
}
