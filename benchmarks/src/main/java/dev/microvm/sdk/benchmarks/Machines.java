package dev.microvm.sdk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The MicrovmMachine that every row works on. It loads none of the SDK, which would count against a peer's cold start. */
final class Machines {
    static final String GROUP = "infrastructure.cluster.x-k8s.io";
    static final String PATH = "/apis/" + GROUP + "/v1alpha1/namespaces/default/microvmmachines";

    private static final String TEMPLATE = template();

    private Machines() {}

    static String name(int number) {
        return "machine-" + number;
    }

    static String json(int number) {
        return TEMPLATE.replace("NAME", name(number));
    }

    private static String template() {
        try (InputStream in = requireNonNull(Machines.class.getResourceAsStream("machine.json"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
