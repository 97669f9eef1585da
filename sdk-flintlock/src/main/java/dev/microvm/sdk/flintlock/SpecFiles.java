package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.ProtoJson;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Encodings;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads specs from the files that users of grpcurl and hammertime keep.
 *
 * <p>A file holds a spec, either bare or under {@code microvm} as in a create request, with field names in snake case
 * or camel case. A host's reply for one microVM is accepted too, and the file may be JSON or YAML. Unset fields get the
 * host's defaults, so an interface without a {@code type} is macvtap. The spec is not validated until it is created.
 */
public final class SpecFiles {
    private SpecFiles() {}

    /**
     * Reads a file.
     *
     * @throws InvalidException if it is not a spec; each violation has the field's path in the file
     * @throws UncheckedIOException if it cannot be read
     */
    public static MicrovmSpec read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(Encodings.read(in), file.toString());
        } catch (MalformedYamlException e) {
            throw malformed(file.toString(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Could not read " + file + ": " + (e instanceof NoSuchFileException ? "no such file" : e), e);
        }
    }

    /**
     * Reads the text of a file.
     *
     * @throws InvalidException if it is not a spec; each violation has the field's path in the text
     */
    public static MicrovmSpec parse(String text) {
        return parse(Encodings.normalize(text), "The text");
    }

    private static MicrovmSpec parse(String text, String source) {
        Tree json;
        try {
            json = Yaml.readTree(text);
        } catch (MalformedYamlException e) {
            throw malformed(source, e);
        }
        if (json.containsKey("apiVersion")) {
            throw invalid(
                    source, List.of(Violation.of("apiVersion", "unknown-field", "belongs to a Kubernetes object")));
        }
        List<Violation> violations = new ArrayList<>();
        List<String> path = new ArrayList<>();
        json = unwrap(json, "microvm", Set.of("metadata"), path, violations);
        json = unwrap(json, "spec", Set.of("version", "status"), path, violations);
        TypesProto.MicroVMSpec.Builder spec = TypesProto.MicroVMSpec.newBuilder();
        violations.addAll(ProtoJson.merge(json, String.join(".", path), spec));
        if (!violations.isEmpty()) {
            throw invalid(source, violations);
        }
        return SpecMapping.fromProto(spec.build());
    }

    /**
     * Returns the content of a wrapper object if there is one. Fields next to the wrapped one are checked, so that none
     * is silently dropped.
     */
    private static Tree unwrap(
            Tree json, String key, Set<String> siblings, List<String> path, List<Violation> violations) {
        if (!(json.get(key) instanceof Tree inner)) {
            return json;
        }
        String prefix = path.stream().map(part -> part + ".").collect(Collectors.joining());
        json.keySet().stream()
                .filter(name -> !name.equals(key) && !siblings.contains(name))
                .limit(Limits.MAX_PROBLEMS)
                .forEach(name ->
                        violations.add(Violation.of(prefix + name, "unknown-field", "cannot stand beside " + key)));
        path.add(key);
        return inner;
    }

    private static InvalidException malformed(String source, MalformedYamlException e) {
        return invalid(source, List.of(Violation.of("", "syntax", String.valueOf(e.getMessage()))));
    }

    private static InvalidException invalid(String source, List<Violation> violations) {
        return new InvalidException(source + " is not a microVM spec: " + Summaries.join(violations), violations);
    }
}
