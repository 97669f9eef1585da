package dev.microvm.sdk.flintlock;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto;
import dev.microvm.sdk.flintlock.internal.proto.SshProto;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Prints every call, field and enum constant of the compiled descriptors, one to a line, for comparing with upstream's.
 */
public final class WireTable {
    private WireTable() {}

    public static void main(String[] args) {
        for (FileDescriptor file : List.of(
                TypesProto.getDescriptor(),
                ApiProto.getDescriptor(),
                ExecProto.getDescriptor(),
                SshProto.getDescriptor())) {
            file.getServices().forEach(service -> service.getMethods().forEach(WireTable::print));
            file.getMessageTypes().forEach(WireTable::print);
        }
    }

    private static void print(MethodDescriptor method) {
        String request = (method.isClientStreaming() ? "stream " : "")
                + method.getInputType().getFullName();
        String reply = (method.isServerStreaming() ? "stream " : "")
                + method.getOutputType().getFullName();
        row("rpc", method.getService().getFullName(), method.getName(), "", request + " -> " + reply, "");
    }

    private static void print(Descriptor message) {
        message.getFields()
                .forEach(field -> row(
                        "field",
                        message.getFullName(),
                        field.getName(),
                        "" + field.getNumber(),
                        type(field),
                        label(field)));
        message.getEnumTypes()
                .forEach(type -> type.getValues()
                        .forEach(constant -> row(
                                "enum", type.getFullName(), constant.getName(), "" + constant.getNumber(), "", "")));
    }

    private static String type(FieldDescriptor field) {
        if (field.isMapField()) {
            return field.getMessageType().getFields().stream()
                    .map(WireTable::type)
                    .collect(Collectors.joining(",", "map<", ">"));
        }
        return switch (field.getType()) {
            case MESSAGE -> field.getMessageType().getFullName();
            case ENUM -> field.getEnumType().getFullName();
            default -> field.getType().name().toLowerCase(Locale.ROOT);
        };
    }

    private static String label(FieldDescriptor field) {
        if (field.toProto().getProto3Optional()) {
            return "optional";
        }
        if (field.getContainingOneof() != null) {
            return "oneof:" + field.getContainingOneof().getName();
        }
        return field.isRepeated() && !field.isMapField() ? "repeated" : "";
    }

    private static void row(String... cells) {
        System.out.println(String.join("\t", cells));
    }
}
